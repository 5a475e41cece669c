/* What the table commands share: styles, limits and the choice of rows. */
#ifndef PD_TABLES_H
#define PD_TABLES_H

#include "cli/destination.h"
#include "output/listing.h"

extern const struct pd_option pd_style_options[]; /* --json, --csv, --markdown, --limit, --color */
extern const struct pd_option pd_row_options[];   /* --sort, --function */
extern const struct pd_option pd_mean_options[];

/* Sets the style and the limit. `default_limit` is for tables and Markdown; JSON and CSV hold all rows. */
struct pd_listing pd_listing_plan(const struct pd_settings *settings, size_t default_limit);

/* --limit, or else `default_limit`. A limit of 0 means all rows, and is returned as SIZE_MAX. */
size_t pd_row_limit(const struct pd_settings *settings, size_t default_limit);

/* Opens the destination, and sets the listing's stream, width and colour for it. */
PD_MUST_CHECK bool pd_listing_open(const struct pd_settings *settings, struct pd_listing *listing,
                                   struct pd_destination *destination, struct pd_error *error);

/* By row: whether --function matches it; NULL without that option. Fails if no row matches. The caller frees
 * `*wanted`. */
PD_MUST_CHECK bool pd_wanted_rows(const struct pd_settings *settings, const struct pd_study *study, bool **wanted,
                                  struct pd_error *error);

/* Computes the rows' figures, sorts them, and applies --function and the limit. Release `rows` even after a failure. */
PD_MUST_CHECK bool pd_list_rows(const struct pd_settings *settings, const struct pd_listing *listing,
                                const struct pd_study *study, enum pd_sort_key default_key, struct pd_listed_rows *rows,
                                struct pd_error *error);
void pd_listed_rows_release(struct pd_listed_rows *rows);

#endif
