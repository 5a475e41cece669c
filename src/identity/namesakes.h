/* Pairs functions that their names cannot tell apart: several `__init__`, anonymous functions, numbered lambdas and
 * overloads. Each such group is a family (see matching.h). */
#ifndef PD_NAMESAKES_H
#define PD_NAMESAKES_H

#include "identity/pairing.h"
#include "identity/shifts.h"

/* For a family whose members differ in file or module: whether these two can still be the same function. */
typedef bool pd_place_check(const struct pd_matching *matching, pd_function_id first, pd_function_id second);

/* Pairs by callers, callees and position in the file, and lastly by cost. `places_agree` may be NULL. Returns the
 * number of pairs. */
size_t pd_pair_namesakes(struct pd_matching *matching, const struct pd_families *families, const pd_anchors *anchors,
                         pd_place_check *places_agree, enum pd_strictness strictness);

#endif
