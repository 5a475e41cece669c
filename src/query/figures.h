/* The costs of a study's rows on each side. They are per run if the query says so, and 0 on a side that lacks the row.
 * The study caches the results of these functions, and of those in edges.h and run_costs.h. */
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

/* Head minus base. It is 0 if they differ only by rounding, as when they were summed in another order. */
double pd_difference(double base, double head);
struct pd_cost pd_figures_delta(const struct pd_figures *figures);

/* The cost of each function of the side's sum, added up over its runs. Valid until pd_row_figures is called for the
 * selection. */
const struct pd_cost *pd_side_costs(struct pd_selection selection, size_t side);

/* The figures of each row. */
const struct pd_figures *pd_row_figures(struct pd_selection selection);

double pd_overall_figure(struct pd_selection selection, size_t side);

/* Frees the study's cached results for this selection. Pointers to them become invalid. */
void pd_selection_forget(struct pd_selection selection);

/* Converts a sum over a side's runs to the figure that the study shows, which may be a mean. */
double pd_figure_of_sum(struct pd_selection selection, size_t side, double sum);
struct pd_cost pd_cost_of_sum(struct pd_selection selection, size_t side, struct pd_cost sum);

/* The selected costs of `profile`, which is the side's sum or has the same metrics. It borrows from the study. */
struct pd_slice pd_slice_of(struct pd_selection selection, size_t side, const struct pd_profile *profile);

/* Describes a side, for matching its functions with those of other versions; see identity/keys.h. */
struct pd_build pd_build_of(struct pd_selection selection, size_t side);

/* A side that lacks a row or an edge gets zeros, but only in the fields that its format has. For example, calls stay
 * unknown for folded stacks. Start `known` as PD_UNKNOWN_COST, and pass each cost of the side to pd_note_known. */
void pd_note_known(struct pd_cost *known, struct pd_cost cost);
void pd_fill_absent_side(struct pd_figures *figures, size_t absent, struct pd_cost known);

#endif
