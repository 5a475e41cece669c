/* From a run's occurrences to each thread's nested spans. */
#ifndef PD_LANES_H
#define PD_LANES_H

#include "query/timeline.h"

/* Finds or adds it. */
pd_id pd_path_below(struct pd_timeline *timeline, pd_id parent, pd_id row);

/* Adds the side's lanes in this metric of the study. `paths` is by stack of the side. */
void pd_add_lanes(struct pd_timeline *timeline, size_t side, size_t metric, const pd_id *paths);

#endif
