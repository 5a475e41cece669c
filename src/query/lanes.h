/* Turns a run's occurrences (samples or spans with timestamps) into lanes: the nested spans of each thread. */
#ifndef PD_LANES_H
#define PD_LANES_H

#include "query/timeline.h"

/* Finds or adds the call path that extends `parent` by `row`. */
pd_id pd_path_below(struct pd_timeline *timeline, pd_id parent, pd_id row);

/* Adds the side's lanes for this metric of the study. `paths` has the call path of each of the side's stacks. */
void pd_add_lanes(struct pd_timeline *timeline, size_t side, size_t metric, const pd_id *paths);

#endif
