/* Several versions as one run set. */
#ifndef PD_POOL_H
#define PD_POOL_H

#include "history/versions.h"

/* Fills a set for each side. Each version's mean run becomes one run, divided by its scale. On both sides a function is
 * described as the first of the head's versions has it, or else as the nearest version does. */
void pd_pool_versions(const struct pd_versions *versions, const pd_ids sides[2], struct pd_run_set pools[2]);

/* The versions of both sides, from those nearest to the other side outwards. Release them. */
pd_ids pd_nearest_first(const pd_ids sides[2]);

#endif
