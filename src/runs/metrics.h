/* Choosing among a profile's metrics, and making them comparable with another's. */
#ifndef PD_METRICS_H
#define PD_METRICS_H

#include "query/study.h"

/* The format's own choice, else the first time, else the first. */
pd_id pd_default_metric(const struct pd_profile *profile);

/* If the run's length is known, adds the metric `time`: that length, shared out like the default metric's costs. */
void pd_calibrate(struct pd_profile *run);

/* Scales counts of samples of the same event to the periods that `reference` has. */
void pd_scale_to_periods(struct pd_profile *run, const struct pd_profile *reference);

/* Fills in the study's `metrics` and `chosen` from each side's first run. `wanted` may be NULL. */
PD_MUST_CHECK bool pd_choose_metrics(struct pd_study *study, const struct pd_profile *const firsts[2],
                                     const char *wanted, struct pd_error *error);

/* The metric of `run` with the name and unit of `model`, or PD_NONE. */
pd_id pd_find_like_metric(const struct pd_profile *run, const struct pd_metric *model);

/* For messages: "cpu (nanoseconds), samples (count)". The caller frees the string. */
char *pd_metric_names(const struct pd_profile *profile);

#endif
