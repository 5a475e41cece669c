/* Helpers for readers of formats that have addresses instead of function names. */
#ifndef PD_ADDRESS_STACKS_H
#define PD_ADDRESS_STACKS_H

#include "read/reading.h"
#include "symbols/symbolise.h"

/* Where to look for this input's binaries. The file's modification time is taken as the time of the recording. */
struct pd_symbol_search pd_reading_symbol_search(const struct pd_reading *reading);

/* Calls pd_symbolise, and warns about addresses that stay unresolved. */
void pd_reading_symbolise(struct pd_reading *reading, const struct pd_addresses *addresses,
                          const struct pd_symbol_search *search, enum pd_symbol_style style,
                          struct pd_frame_lists *named);

/* For a reader that built the profile's stacks from indices into `named` instead of frame ids. Replaces each index by
 * its frames, and adds up samples that become equal. */
void pd_replace_places_by_frames(struct pd_profile *profile, const struct pd_frame_lists *named);

#endif
