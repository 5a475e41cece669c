/* The sets of stacks that may be a cause: those that end in a function, pass through it, or pass through one call. */
#ifndef PD_SETS_H
#define PD_SETS_H

#include "causes/charged.h"

enum pd_set_kind { PD_SET_SELF, PD_SET_TOTAL, PD_SET_CALL, PD_SET_KIND_COUNT };

struct pd_set {
    enum pd_set_kind kind;
    pd_id frame;
    pd_id callee;      /* of a call, else PD_NONE */
    double size;       /* its cost in a mean run of both sides */
    uint32_t depth;    /* of its outermost node */
    bool is_candidate; /* not the same as a simpler set, and not of idle time */
};

struct pd_sets {
    const struct pd_charged *charged;
    PD_ARRAY(struct pd_set) all;

    /* By kind, then by node: the set that the node opens, or PD_NONE. All but self sets go on below it. */
    pd_id *opened[PD_SET_KIND_COUNT];
};

/* Sets that are smaller than `least_cost` on both sides are left out. */
struct pd_sets pd_find_sets(const struct pd_charged *charged, double least_cost);
void pd_sets_release(struct pd_sets *sets);

/* Adds each node's cost, times `weights[side][node]`, to `costs[set * run_count + run]`. */
void pd_add_to_sets(const struct pd_sets *sets, float *const weights[2], double *costs);

/* Fills `members`, which is by node. */
void pd_set_members(const struct pd_sets *sets, pd_id set, bool *members);

#endif
