/* Computes self cost, total cost and calls for each function and each edge, from stacks or from a call graph. */
#ifndef PD_COSTS_H
#define PD_COSTS_H

#include "model/profile.h"

/* Any figure may be PD_UNKNOWN. */
struct pd_cost {
    double self;
    double total; /* counts a recursive function once */
    double calls;
};

#define PD_UNKNOWN_COST ((struct pd_cost){PD_UNKNOWN, PD_UNKNOWN, PD_UNKNOWN})

/* The callee's figures when called from one caller. */
struct pd_function_edge {
    pd_id caller; /* functions */
    pd_id callee;
    struct pd_cost cost;
    double entry; /* the part of the callee's total that came through this edge. The entries add up to the total */
};

typedef PD_ARRAY(struct pd_function_edge) pd_function_edges;

/* A slice is one metric of one profile. */
struct pd_slice {
    const struct pd_profile *profile;
    pd_id metric;

    /* For a profile of stacks, every function below needs these, except pd_overall_cost and pd_stack_costs. */
    const pd_stack_id *outermost; /* the profile's pd_outermost_stacks */
    double **stack_totals;        /* the cache of pd_stack_totals. It points to NULL at first */
};

/* Makes a slice of a profile that belongs to no study. Release only the slices that were made this way. */
struct pd_slice pd_slice_new(const struct pd_profile *profile, pd_metric_id metric);
void pd_slice_release(struct pd_slice *slice);

/* By function. The caller frees the array. */
struct pd_cost *pd_function_costs(struct pd_slice slice);

/* One edge for each pair of caller and callee. The caller releases the array. */
pd_function_edges pd_edge_costs(struct pd_slice slice);

/* A faster pd_edge_costs for the edges from or to the functions that `around` marks. For stacks, it computes only
 * `entry`. For a call graph, it returns all edges with all their figures. */
pd_function_edges pd_edge_entries(struct pd_slice slice, const bool *around);

/* The sum of all self costs, including the samples that have no stack. */
double pd_overall_cost(struct pd_slice slice);

/* By stack: the cost of the samples that end there. The caller frees it. */
double *pd_stack_costs(struct pd_slice slice);

/* By stack: the cost of the samples that end there or below it. The array is cached, so the caller does not free it. */
const double *pd_stack_totals(struct pd_slice slice);

/* `labels` has a number below `label_count` for each stack. Replaces that number with the outermost stack that has the
 * same one, among the stack and its ancestors. Totals use this to count recursion once. */
void pd_find_outermost(const struct pd_stacks *stacks, pd_id *labels, size_t label_count);

/* By stack: the outermost of it and its ancestors that ends in the same function. The caller frees the array. */
pd_id *pd_outermost_stacks(const struct pd_profile *profile);

/* By function: whether it is in any sample's stack. The caller frees the array. */
bool *pd_present_functions(const struct pd_profile *profile);

#endif
