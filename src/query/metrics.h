/* Which metrics a study's runs share, and which of them it shows. */
#ifndef PD_METRICS_H
#define PD_METRICS_H

#include "query/study.h"

/* Fills in the study's `metrics` and `chosen` from its query and its sides' run sets. */
PD_MUST_CHECK bool pd_choose_metrics(struct pd_study *study, struct pd_error *error);

#endif
