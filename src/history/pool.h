/* Pools several versions into one run set. */
#ifndef PD_POOL_H
#define PD_POOL_H

#include "history/versions.h"

/* Fills a run set for each side. Each version becomes one run: its mean, divided by its scale. A function gets the same
 * name and location on both sides, from the first version in the order of pd_nearest_first that has it. */
void pd_pool_versions(const struct pd_versions *versions, const pd_ids sides[2], struct pd_run_set pools[2]);

/* Lists the versions of both sides, alternating between head and base, and starting with those nearest to the other
 * side. The caller releases the array. */
pd_ids pd_nearest_first(const pd_ids sides[2]);

#endif
