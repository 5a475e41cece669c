/* What callers and callees say of two functions being one. */
#ifndef PD_EVIDENCE_H
#define PD_EVIDENCE_H

#include "identity/matching.h"

/* Fills in the matching's `neighbours`, unless it has them. Until then, no function has any. */
void pd_find_neighbours(struct pd_matching *matching);
void pd_neighbours_release(struct pd_matching *matching);

struct pd_neighbour_list {
    const struct pd_neighbour *items;
    size_t count;
};

struct pd_neighbour_list pd_neighbours_of(const struct pd_matching *matching, int side, enum pd_direction direction,
                                          pd_function_id function);

/* Both are between 0 and 1. */
struct pd_agreement {
    double shared; /* how much of both functions' cost goes to or from the same neighbours */
    double known;  /* how much of it could be compared at all, in the function where that is less */
};

/* Two neighbours are the same if they are paired, or are unpaired members of one of the families. */
struct pd_agreement pd_compare_neighbours(const struct pd_matching *matching, const struct pd_families *families,
                                          enum pd_direction direction, pd_function_id first, pd_function_id second);

/* Enough could be compared, and none of it agrees. */
static inline bool pd_disagrees(struct pd_agreement agreement) {
    return agreement.known >= 0.5 && agreement.shared < 0.05;
}

#endif
