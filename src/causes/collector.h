/* Garbage is collected far from where it was made. */
#ifndef PD_COLLECTOR_H
#define PD_COLLECTOR_H

#include "causes/groups.h"

bool pd_group_is_collector(const struct pd_node_groups *groups, pd_id group);

/* Merges the collector's `change` into the group that allocates more, or less. Returns that group, or PD_NONE. */
pd_id pd_charge_collector(struct pd_node_groups *groups, double *change);

/* The own function whose cost of allocating rose enough to explain that change, or PD_NONE. */
pd_id pd_likely_allocator(const struct pd_node_groups *groups, double collector_change);

#endif
