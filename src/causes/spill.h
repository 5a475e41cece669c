/* One edit can spill into several groups: by changing a set unevenly, or because a profiler shows part of a function's
 * change in its callers. */
#ifndef PD_SPILL_H
#define PD_SPILL_H

#include "causes/groups.h"

/* V8 inlines a function part of the time, and then counts its samples for the caller. */
bool pd_inlines_at_times(const struct pd_node_groups *groups);

/* Merges each such group into the one that it has its change from. */
void pd_merge_spill(struct pd_node_groups *groups);

#endif
