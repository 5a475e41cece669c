/* A study's costs by row, side by side: per run if the query says so, and 0 on a side that lacks the row.
 *
 * The study keeps what these functions and those of edges.h and run_costs.h return, so asking again costs nothing. */
#ifndef PD_FIGURES_H
#define PD_FIGURES_H

#include "query/study.h"

struct pd_figures {
    struct pd_cost sides[2];
};

/* Which of a function's costs: its own, or with its callees. */
enum pd_scope { PD_SELF, PD_TOTAL };

static inline double pd_cost_in(struct pd_cost cost, enum pd_scope scope) {
    return scope == PD_SELF ? cost.self : cost.total;
}

/* Head minus base. Figures that agree but for the order of summing differ by nothing. */
double pd_difference(double base, double head);
struct pd_cost pd_figures_delta(const struct pd_figures *figures);

/* By function of the side's sum, and added up over its runs. It lasts until the selection's figures are made. */
const struct pd_cost *pd_side_costs(struct pd_selection selection, size_t side);

/* By row. */
const struct pd_figures *pd_row_figures(struct pd_selection selection);

double pd_overall_figure(struct pd_selection selection, size_t side);

/* Frees what the study keeps of this selection, which nothing may point to any more. */
void pd_selection_forget(struct pd_selection selection);

/* A sum over a side's runs, as the study shows it. */
double pd_figure_of_sum(struct pd_selection selection, size_t side, double sum);
struct pd_cost pd_cost_of_sum(struct pd_selection selection, size_t side, struct pd_cost sum);

/* The selected costs of `profile`, which is the side's sum or has the same metrics. It borrows from the study. */
struct pd_slice pd_slice_of(struct pd_selection selection, size_t side, const struct pd_profile *profile);

/* For matching its functions with those of other versions; see identity/keys.h. */
struct pd_build pd_build_of(struct pd_selection selection, size_t side);

/* A side that lacks a row or an edge has zeros, but only for what its format can tell at all. `known` starts as
 * PD_UNKNOWN_COST, and learns that from each cost of the side. */
void pd_note_known(struct pd_cost *known, struct pd_cost cost);
void pd_fill_absent_side(struct pd_figures *figures, size_t absent, struct pd_cost known);

#endif
