/* Finds renames: pairs a function that only the earlier build has with one that only the later build has. */
#ifndef PD_RENAMES_H
#define PD_RENAMES_H

#include "identity/pairing.h"
#include "identity/shifts.h"

/* Skips the members of a family in `waiting` while that family has unpaired members on both sides. `waiting` may be
 * NULL. Returns the number of pairs. */
size_t pd_pair_renamed(struct pd_matching *matching, const struct pd_families *waiting, const pd_anchors *anchors,
                       enum pd_strictness strictness);

#endif
