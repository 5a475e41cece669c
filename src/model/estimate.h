/* Estimates stacks from a call graph. If a function has several callers, the edges do not say for which of them it made
 * its own calls. The result may therefore show paths that never ran. Each function's self cost stays the same. */
#ifndef PD_ESTIMATE_H
#define PD_ESTIMATE_H

#include "model/profile.h"

/* How a function's cost, and so its callees', is divided among its callers. */
enum pd_split { PD_SPLIT_PROPORTIONAL, PD_SPLIT_EQUAL };

/* Returns a new profile of stacks, with the same metrics and the same function ids. Only `metric` gets costs, or every
 * metric if it is PD_NONE.
 *
 * Recursion is folded, so no function appears twice in a stack. A metric gets at most PD_ESTIMATE_BUDGET stacks, plus
 * one for each edge and vertex. To stay within that, a sample of the cheap paths takes the cost of them all. */
struct pd_profile *pd_estimate_stacks(const struct pd_profile *graph, pd_metric_id metric, enum pd_split split);

#define PD_ESTIMATE_BUDGET 200000

/* The share of a function's total that came through its edges from callers, which add up to `entered`. The rest is
 * spent with the function as a root. If the edges fall short of the total by 2% or less, that is taken for rounding. */
static inline double pd_called_share(double entered, double total) {
    return entered < 0.98 * total ? entered / total : 1;
}

#endif
