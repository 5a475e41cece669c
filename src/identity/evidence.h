/* Compares the neighbours (callers and callees) of two functions, as evidence that they are the same function. */
#ifndef PD_EVIDENCE_H
#define PD_EVIDENCE_H

#include "identity/matching.h"

/* Fills in `matching->neighbours`, unless that has been done. Before this call, no function has neighbours. */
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
    double known;  /* how much of the cost could be compared, in the function where that share is smaller */
};

/* Two neighbours count as the same if they are paired, or if both are unpaired members of the same family. */
struct pd_agreement pd_compare_neighbours(const struct pd_matching *matching, const struct pd_families *families,
                                          enum pd_direction direction, pd_function_id first, pd_function_id second);

/* Whether enough of the neighbours could be compared, and almost none of them agree. */
static inline bool pd_disagrees(struct pd_agreement agreement) {
    return agreement.known >= 0.5 && agreement.shared < 0.05;
}

#endif
