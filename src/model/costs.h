/* Self, total and calls per function and per edge, from either shape of profile. */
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
    double entry; /* how much of the callee's total entered it here; over all callers these add up to the total */
};

typedef PD_ARRAY(struct pd_function_edge) pd_function_edges;

/* Which costs to look at. */
struct pd_slice {
    const struct pd_profile *profile;
    pd_id metric;

    /* Of stacks, for all but pd_overall_cost and pd_stack_costs. */
    const pd_stack_id *outermost; /* the profile's pd_outermost_stacks */
    double **stack_totals;        /* where pd_stack_totals keeps its result; NULL there at first */
};

/* Of a profile that belongs to no study. Only such a slice is released. */
struct pd_slice pd_slice_new(const struct pd_profile *profile, pd_metric_id metric);
void pd_slice_release(struct pd_slice *slice);

/* By function. The caller frees the array. */
struct pd_cost *pd_function_costs(struct pd_slice slice);

/* One for each pair of functions. The caller releases them. */
pd_function_edges pd_edge_costs(struct pd_slice slice);

/* A quicker form, for edges from or to some functions: `around` is by function. Of stacks it gives `entry` alone;
 * of a graph it gives everything. */
pd_function_edges pd_edge_entries(struct pd_slice slice, const bool *around);

/* The sum of all self costs, with those of samples that have no stack. */
double pd_overall_cost(struct pd_slice slice);

/* By stack: the cost of the samples that end there. The caller frees it. */
double *pd_stack_costs(struct pd_slice slice);

/* The same with the samples under each stack. */
const double *pd_stack_totals(struct pd_slice slice);

/* Replaces each stack's label by the outermost stack with that label on its way to the root. */
void pd_find_outermost(const struct pd_stacks *stacks, pd_id *labels, size_t label_count);

/* By stack: the outermost stack on its way to the root that ends in the same function. The caller frees it. */
pd_id *pd_outermost_stacks(const struct pd_profile *profile);

/* By function: whether it is in any sample's stack. The caller frees the array. */
bool *pd_present_functions(const struct pd_profile *profile);

#endif
