/* The effect of one edit can spill into several groups. The edit may change a set unevenly, or the profiler may show
 * part of a function's change in its callers. */
#ifndef PD_SPILL_H
#define PD_SPILL_H

#include "causes/groups.h"

/* Whether the profiles come from V8. It inlines a function for part of the run, and counts those samples for the
 * caller. */
bool pd_inlines_at_times(const struct pd_node_groups *groups);

/* Merges each group that is only such a spill into the group that its change comes from. */
void pd_merge_spill(struct pd_node_groups *groups);

#endif
