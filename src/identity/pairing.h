/* Pairs functions by score, the best score first. Each new pair is evidence for its callers and callees, so pairing
 * spreads along the call graph. Each function gets a bounded number of candidates and attempts, which keeps the time
 * nearly linear. */
#ifndef PD_PAIRING_H
#define PD_PAIRING_H

#include "identity/matching.h"

struct pd_pairing_rule {
    /* Returns whether to look for a partner for this function of side 0. Functions that share a caller or callee with
     * it are candidates anyway, and this may add more. */
    bool (*propose)(void *context, pd_function_id first, pd_ids *candidates);

    /* The score of a pair, or 0 if there is too little evidence for it. */
    double (*score)(void *context, pd_function_id first, pd_function_id second);

    void *context;
    bool finds_renames;
};

enum pd_strictness { PD_ONLY_CLEAR_WINNERS, PD_ANY_WINNER };

/* Returns the number of new pairs. */
size_t pd_pair_by_evidence(struct pd_matching *matching, struct pd_pairing_rule rule, enum pd_strictness strictness);

/* Looks at the functions in `sorted` whose cost is nearest to `share`, and adds the unpaired ones to `candidates`.
 * `sorted` has the costliest first. */
void pd_propose_by_cost(const struct pd_matching *matching, const struct pd_neighbour *sorted, size_t count,
                        float share, pd_ids *candidates);

/* Sorts functions of side 1 for pd_propose_by_cost. The caller frees the array. */
struct pd_neighbour *pd_sort_by_cost(const struct pd_matching *matching, const pd_ids *functions);

#endif
