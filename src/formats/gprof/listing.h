/* Turns the rows of a listing in gprof's layout into a call graph. */
#ifndef PD_GPROF_LISTING_H
#define PD_GPROF_LISTING_H

#include "formats/gprof/layout.h"
#include "read/reading.h"

struct pd_gprof_listing;

__attribute__((returns_nonnull)) struct pd_gprof_listing *pd_gprof_listing_new(struct pd_reading *reading,
                                                                               pd_id metric);

/* Takes a blank line, a line of dashes, `<spontaneous>` or a row. False for any other line. */
bool pd_gprof_listing_take(struct pd_gprof_listing *listing, struct pd_text line);

/* Skips a line that was not taken: as damaged if it resembles a row, else as stray. */
void pd_gprof_skip_line(struct pd_reading *reading, struct pd_text line);

/* Completes the profile, warns of what is missing from it, and frees the listing. */
void pd_gprof_listing_finish(struct pd_gprof_listing *listing);

#endif
