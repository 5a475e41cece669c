/* Some profilers show part of a function's change in its callers. */
#ifndef PD_SPILL_H
#define PD_SPILL_H

#include "causes/groups.h"

/* Merges such a caller's group into the group that it has its change from. */
void pd_merge_spill(struct pd_node_groups *groups);

#endif
