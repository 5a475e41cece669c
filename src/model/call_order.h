/* Orders a call graph's vertices so that callers come before their callees. In a cycle, some call must lead backwards.
 * The order follows the heaviest calls first, so that this tends to be a light one. */
#ifndef PD_CALL_ORDER_H
#define PD_CALL_ORDER_H

#include "base/array.h"

struct pd_weighted_call {
    pd_id caller;
    pd_id callee;
    double weight;
};

struct pd_weighted_graph {
    size_t vertex_count;
    const double *selves; /* by vertex: its self cost */
    const struct pd_weighted_call *calls;
    size_t call_count;

    /* Breaks ties, so that the order of a file's records does not shape the result. */
    int (*compare)(pd_id left, pd_id right, const void *context);
    const void *context;
};

/* Returns all vertices in that order. The caller releases the array. */
pd_ids pd_order_callers_first(struct pd_weighted_graph graph);

#endif
