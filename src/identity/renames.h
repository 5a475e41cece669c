/* Pairing a function that only the earlier build has with one that only the later has. */
#ifndef PD_RENAMES_H
#define PD_RENAMES_H

#include "identity/pairing.h"
#include "identity/shifts.h"

/* Members of `waiting`, which may be NULL, are left alone while their family is open. Returns the number of pairs. */
size_t pd_pair_renamed(struct pd_matching *matching, const struct pd_families *waiting, const pd_anchors *anchors,
                       enum pd_strictness strictness);

#endif
