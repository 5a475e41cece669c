/* The factor by which the machine was slower for the head, once some of the program is known to have changed. */
#ifndef PD_COMMON_FACTOR_H
#define PD_COMMON_FACTOR_H

#include "causes/groups.h"

/* Whether allocation and garbage collection hold much of either side. Their many functions all follow the amount that
 * is allocated, so together they look like the machine. */
bool pd_memory_sways_speed(const struct pd_charged *charged);

/* Takes it from the cost that is in no changed group, if that is enough to tell. Where memory sways the speed, that is
 * left out too. */
void pd_refit_common_factor(const struct pd_node_groups *groups, struct pd_speed *speed);

/* When most of a program changes one way, the factor follows it, and the rest seems to move the other way though its
 * raw cost stayed. If so, this takes the factor from that rest, and returns true. */
bool pd_follow_steady_groups(const struct pd_node_groups *groups, struct pd_speed *speed);

#endif
