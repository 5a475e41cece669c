/* Pairing by evidence, the best first. Each new pair is evidence for its neighbours, so pairs spread along the edges.
 * A function has a bounded number of candidates and of attempts, which keeps the work near linear. */
#ifndef PD_PAIRING_H
#define PD_PAIRING_H

#include "identity/matching.h"

struct pd_pairing_rule {
    /* Whether this function of side 0 looks for a partner. If so, it may add candidates besides those that share a
     * neighbour with it. */
    bool (*propose)(void *context, pd_function_id first, pd_ids *candidates);

    /* The weight of the evidence; 0 if it is too little for a pair. */
    double (*score)(void *context, pd_function_id first, pd_function_id second);

    void *context;
    bool finds_renames;
};

enum pd_strictness { PD_ONLY_CLEAR_WINNERS, PD_ANY_WINNER };

/* Returns the number of new pairs. */
size_t pd_pair_by_evidence(struct pd_matching *matching, struct pd_pairing_rule rule, enum pd_strictness strictness);

/* Adds the unpaired functions among those of `sorted` that are nearest to `share`. The heaviest come first there. */
void pd_propose_by_cost(const struct pd_matching *matching, const struct pd_neighbour *sorted, size_t count,
                        float share, pd_ids *candidates);

/* These functions of side 1, sorted for pd_propose_by_cost. The caller frees the array. */
struct pd_neighbour *pd_sort_by_cost(const struct pd_matching *matching, const pd_ids *functions);

#endif
