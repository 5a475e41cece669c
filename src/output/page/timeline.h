/* The block with one run's samples and their times, from which the page computes the costs of any time range. */
#ifndef PD_PAGE_TIMELINE_H
#define PD_PAGE_TIMELINE_H

#include "output/page/blocks.h"
#include "query/subsets.h"

/* The study is of one run, with its times. `ids` is by row. */
void pd_describe_timed_run(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids,
                           const struct pd_subsets *subsets);

#endif
