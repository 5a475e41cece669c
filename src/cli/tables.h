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

/* --limit, or else the default. For 0 it is SIZE_MAX. */
size_t pd_row_limit(const struct pd_settings *settings, size_t default_limit);

/* Opens the destination, and fits the listing to it. */
PD_MUST_CHECK bool pd_listing_open(const struct pd_settings *settings, struct pd_listing *listing,
                                   struct pd_destination *destination, struct pd_error *error);

/* The same for --function, which must match some row. */
PD_MUST_CHECK bool pd_wanted_rows(const struct pd_settings *settings, const struct pd_study *study, bool **wanted,
                                  struct pd_error *error);

/* Figures, order and choice of rows in one. Release them even after a failure. */
PD_MUST_CHECK bool pd_list_rows(const struct pd_settings *settings, const struct pd_listing *listing,
                                const struct pd_study *study, enum pd_sort_key default_key, struct pd_listed_rows *rows,
                                struct pd_error *error);
void pd_listed_rows_release(struct pd_listed_rows *rows);

#endif
