/* A set is a candidate for a cause. The self set of a function holds the nodes that end in it, and its total set holds
 * the nodes that pass through it. A call set holds the nodes in which one function calls another. */
#ifndef PD_SETS_H
#define PD_SETS_H

#include "causes/charged.h"

enum pd_set_kind { PD_SET_SELF, PD_SET_TOTAL, PD_SET_CALL, PD_SET_KIND_COUNT };

struct pd_set {
    enum pd_set_kind kind;
    pd_id frame;
    pd_id callee;      /* for a call set. PD_NONE for the others */
    double size;       /* its mean cost in a run, averaged over the two sides */
    uint32_t depth;    /* of its outermost node */
    bool is_candidate; /* false if it equals a simpler set, or cannot be a cause, as with idle time */
};

struct pd_sets {
    const struct pd_charged *charged;
    PD_ARRAY(struct pd_set) all;

    /* By kind, then by node: the set that starts at this node, or PD_NONE. Total sets and call sets also hold every
     * node below it. */
    pd_id *opened[PD_SET_KIND_COUNT];
};

/* Sets that are smaller than `least_cost` on both sides are left out. */
struct pd_sets pd_find_sets(const struct pd_charged *charged, double least_cost);
void pd_sets_release(struct pd_sets *sets);

/* Adds each node's cost, times `weights[side][node]`, to `costs[set * run_count + run]`. */
void pd_add_to_sets(const struct pd_sets *sets, float *const weights[2], double *costs);

/* Sets `members[node]` to whether the node is in the set. */
void pd_set_members(const struct pd_sets *sets, pd_id set, bool *members);

#endif
