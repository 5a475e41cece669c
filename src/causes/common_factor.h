/* Corrects the common factor (how much slower the machine was for the head) once the search knows which parts of the
 * program changed. */
#ifndef PD_COMMON_FACTOR_H
#define PD_COMMON_FACTOR_H

#include "causes/groups.h"

/* Whether allocation and garbage collection make up a large share of either side. Their many functions all rise and
 * fall with the amount allocated, which looks like a change in the machine's speed. */
bool pd_memory_sways_speed(const struct pd_charged *charged);

/* Estimates the factor again from the cost outside the changed groups, if there is enough of that cost. If
 * pd_memory_sways_speed is true, allocation and garbage collection are left out too. */
void pd_refit_common_factor(const struct pd_node_groups *groups, struct pd_speed *speed);

/* When most of a program changes in one direction, the factor follows that change. The rest of the program then seems
 * to move the other way, although its raw cost is steady. In that case, this takes the factor from the steady groups
 * and returns true. */
bool pd_follow_steady_groups(const struct pd_node_groups *groups, struct pd_speed *speed);

#endif
