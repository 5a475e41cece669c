/* run --runs auto: a group-sequential test. The gate is asked after more and more runs, each time at a share of its
 * false-alarm rates, until it can fail or can rule the threshold out. */
#ifndef PD_AUTO_RUNS_H
#define PD_AUTO_RUNS_H

#include "cli/loading.h"

struct pd_auto_runs {
    struct pd_settings *settings; /* they follow the looks, so that the last comparison is that of the last look */
    unsigned looks;
};

/* Turns the gate on, and fills in the defaults and the first runs. */
struct pd_auto_runs pd_plan_auto_runs(struct pd_settings *settings);

/* For a recorder's `review_plan`, with the pd_auto_runs as its context. */
bool pd_review_auto_runs(struct pd_recorder *recorder, void *context, struct pd_error *error);

/* Gives `action` the study of the recorder's two sides. */
enum pd_status pd_with_recorded_study(const struct pd_settings *settings, const struct pd_recorder *recorder,
                                      struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error);

#endif
