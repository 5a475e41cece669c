/* Garbage collection often runs on stacks that do not show who made the garbage. This finds the likely function. */
#ifndef PD_COLLECTOR_H
#define PD_COLLECTOR_H

#include "causes/groups.h"

bool pd_group_is_collector(const struct pd_node_groups *groups, pd_id group);

/* Merges the garbage collector's group into the group whose allocation changed most in the same direction. Returns that
 * group, or PD_NONE. If the collector's group has a verdict, `change` receives its change. */
pd_id pd_charge_collector(struct pd_node_groups *groups, double *change);

/* The own function whose cost of allocating rose most, if the rise can explain `collector_change`. Otherwise
 * PD_NONE. */
pd_id pd_likely_allocator(const struct pd_node_groups *groups, double collector_change);

#endif
