/* A study's costs by row, side by side: per run if the study is, and 0 on a side that lacks the row. */
#ifndef PD_FIGURES_H
#define PD_FIGURES_H

#include "query/study.h"

struct pd_figures {
    struct pd_cost sides[2];
};

/* Head minus base. Figures that agree but for the order of summing differ by nothing. */
double pd_difference(double base, double head);
struct pd_cost pd_figures_delta(const struct pd_figures *figures);

/* By row. The caller frees the array. */
struct pd_figures *pd_row_figures(struct pd_selection selection);

double pd_overall_figure(struct pd_selection selection, size_t side);

/* A sum over a side's runs, as the study shows it. */
double pd_figure_of_sum(const struct pd_study *study, size_t side, double sum);

/* The selected costs of `profile`, which is the side's sum or has the same metrics. Release it when done. */
struct pd_slice pd_slice_of(struct pd_selection selection, size_t side, const struct pd_profile *profile);
void pd_slice_release(struct pd_slice *slice);

/* The callee's figures when called from one caller. */
struct pd_link {
    pd_id caller; /* rows */
    pd_id callee;
    struct pd_figures figures;
    double entry[2]; /* the part of the callee's total that entered it here */
    bool is_present[2];
};

/* Lists of links by row: those of row r are ids[starts[r]] up to ids[starts[r + 1]]. */
struct pd_link_lists {
    pd_id *starts;
    pd_id *ids;
};

struct pd_links {
    PD_ARRAY(struct pd_link) all;
    struct pd_link_lists callers;
    struct pd_link_lists callees;
};

/* Loops with `id` pointing at each link id in one row's list. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define PD_EACH_LINK(id, lists, row)                                                                                   \
    for (const pd_id *id = (lists).ids + (lists).starts[row]; id != (lists).ids + (lists).starts[(row) + 1]; id++)
// NOLINTEND(bugprone-macro-parentheses)

struct pd_links pd_links_find(struct pd_selection selection);

/* For two sides, much quicker: at least the links from or to `rows`, which is by row. Stacks give no `figures`. */
struct pd_links pd_links_around(struct pd_selection selection, const bool *rows);

void pd_links_release(struct pd_links *links);

enum pd_cost_part { PD_SELF, PD_TOTAL };

/* One row's cost in each run, base first, in a metric that `keeps_run_rows`. */
void pd_row_run_costs(const struct pd_study *study, size_t metric, pd_id row, enum pd_cost_part part, double *costs);

/* The same for any metric whose `tested_on` keeps them. */
void pd_row_run_figures(const struct pd_study *study, size_t metric, pd_id row, enum pd_cost_part part, double *costs);

#endif
