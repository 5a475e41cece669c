/* Stacks made up from a call graph. Edges cannot say which caller a shared callee's own calls belong to, so this is an
 * estimate, and may show paths that never ran. Each function's self cost is kept. */
#ifndef PD_ESTIMATE_H
#define PD_ESTIMATE_H

#include "model/profile.h"

/* How a function's cost, and so its callees', is divided among its callers. */
enum pd_split { PD_SPLIT_PROPORTIONAL, PD_SPLIT_EQUAL };

/* A new profile of stacks with the same metrics, and the same functions under the same ids. Only `metric` gets costs,
 * or every metric for PD_NONE.
 *
 * Recursion is folded: no function stands twice in a stack. However much the graph shares, a metric has at most
 * PD_ESTIMATE_BUDGET stacks plus one for each edge and vertex, as a few thin paths stand for the others. */
struct pd_profile *pd_estimate_stacks(const struct pd_profile *graph, pd_metric_id metric, enum pd_split split);

#define PD_ESTIMATE_BUDGET 200000

#endif
