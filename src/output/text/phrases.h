/* What the tables for people share: headings, names of rows, figure columns and closing lines. */
#ifndef PD_PHRASES_H
#define PD_PHRASES_H

#include "compare/comparison.h"
#include "output/quantity.h"
#include "output/text/grid.h"

/* What follows a metric's name: " per second", " per unit of work" or nothing. */
const char *pd_per_phrase(const struct pd_study *study);
const char *pd_metric_per_phrase(const struct pd_study *study, size_t metric);

/* The chosen metric, the runs and the totals. For a comparison, the parenthesis around the change stays open;
 * pd_say_overall_verdict adds the verdict and closes it. */
void pd_say_totals(struct pd_grid *grid, const struct pd_study *study);
void pd_say_overall_verdict(struct pd_grid *grid, const struct pd_comparison *comparison);

/* If filters apply, adds the totals and the verdict of the unfiltered runs. Otherwise it adds nothing, and returns
 * false. */
bool pd_say_whole_run(struct pd_grid *grid, const struct pd_comparison *comparison);

/* Whether a common factor would print as anything but 0.0%. */
static inline bool pd_is_drift_worth_telling(double common_factor) {
    return fabs(common_factor - 1) >= 0.0005;
}

/* A paragraph with the totals of the other metrics, if there are any. */
void pd_write_other_metrics(struct pd_grid *grid, const struct pd_study *study);

/* The totals, the other metrics, and a note if the figures are estimates. */
void pd_write_heading(struct pd_grid *grid, const struct pd_study *study, bool is_estimated);
void pd_say_estimate_note(struct pd_grid *grid, const struct pd_study *study);
void pd_write_estimate_note(struct pd_grid *grid, const struct pd_study *study);

/* Shortened if it is very long. */
void pd_say_name(struct pd_grid *grid, struct pd_text name);

/* The row's name; with `with_place`, also its file and line, or else its module. */
void pd_say_row(struct pd_grid *grid, const struct pd_study *study, pd_id row, bool with_place);

/* The same with the place, for a function that need not be a row of this study. */
void pd_say_function(struct pd_grid *grid, const struct pd_study *study, struct pd_function_text function);

/* The name, with the place only if another row has the same name. */
void pd_say_distinct_row(struct pd_grid *grid, const struct pd_study *study, pd_id row);

/* A renamed row's name in the base, with its file if the name itself is unchanged. */
void pd_say_former_row(struct pd_grid *grid, const struct pd_study *study, pd_id row);

/* Columns for self, total and perhaps calls: with shares for one side, with changes for two. */
struct pd_figure_columns {
    const struct pd_study *study;
    enum pd_unit unit;
    double overall;
    bool has_calls;
};

/* `figures` is by row, and decides whether there are columns for calls. With NULL there are none. */
struct pd_figure_columns pd_add_figure_columns(struct pd_grid *grid, const struct pd_study *study,
                                               const struct pd_figures *figures);
void pd_add_figure_cells(struct pd_grid *grid, const struct pd_figure_columns *columns,
                         const struct pd_figures *figures);

/* "31 more functions; --limit 0 lists them." `noun` is NULL for what the study's rows are. */
void pd_write_left_out(struct pd_grid *grid, const struct pd_study *study, size_t count, const char *noun);

/* What a row stands for: "function", "line" and so on. */
const char *pd_row_noun(const struct pd_study *study);

#endif
