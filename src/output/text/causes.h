/* Causes in words, which the terminal, the JSON and the page share. */
#ifndef PD_TEXT_CAUSES_H
#define PD_TEXT_CAUSES_H

#include "output/text/grid.h"

/* "in malloc and free", "it calls parse 2.0 times as often: 100 -> 200 calls". */
void pd_say_where_cost_went(struct pd_grid *grid, const struct pd_comparison *comparison, const struct pd_cause *cause);

/* "main > ... > parse > scan". */
void pd_say_path(struct pd_grid *grid, const struct pd_study *study, pd_ids rows);

/* "a regression of more than 3% of the run is unlikely". The test must have an interval. */
void pd_say_what_could_hide(struct pd_grid *grid, const struct pd_comparison *comparison, struct pd_test overall);

/* A sentence on the part of the overall change that no confirmed cause explains. Without an interval it adds nothing,
 * and returns false. */
bool pd_say_the_rest(struct pd_grid *grid, const struct pd_comparison *comparison);

/* Sentences that qualify the causes, such as call overhead that was not counted. Returns false if there are none. */
bool pd_say_caveats(struct pd_grid *grid, const struct pd_comparison *comparison);

/* The pieces of a table of causes. "Change" is a change with its interval and its share of `whole`. "Cause" is a
 * cause's row with its notes. "Quotes" is the source that Markdown shows after the table. */
void pd_add_change_columns(struct pd_grid *grid, bool has_intervals);
void pd_add_change_cells(struct pd_grid *grid, struct pd_test test, enum pd_unit unit, double whole,
                         bool has_intervals);
void pd_add_cause_columns(struct pd_grid *grid, bool has_intervals);
void pd_add_cause(struct pd_grid *grid, const struct pd_comparison *comparison, const struct pd_cause *cause,
                  bool has_intervals);
void pd_write_cause_quotes(struct pd_grid *grid, const struct pd_findings *findings);

/* Writes the table of causes, and the sentences after it. Returns whether any cause was listed. */
bool pd_write_causes(struct pd_grid *grid, const struct pd_findings *findings);

#endif
