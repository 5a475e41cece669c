/* Pairing the members of families: several `__init__`, anonymous functions, numbered lambdas, overloads. */
#ifndef PD_NAMESAKES_H
#define PD_NAMESAKES_H

#include "identity/pairing.h"
#include "identity/shifts.h"

/* For a family of functions whose places differ: whether these two may be one all the same. */
typedef bool pd_place_check(const struct pd_matching *matching, pd_function_id first, pd_function_id second);

/* Pairs by callers, callees and position, and by cost last. `places_agree` may be NULL. Returns the number of pairs. */
size_t pd_pair_namesakes(struct pd_matching *matching, const struct pd_families *families, const pd_anchors *anchors,
                         pd_place_check *places_agree, enum pd_strictness strictness);

#endif
