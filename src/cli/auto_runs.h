/* run --runs auto: a group-sequential test. Runs are added in batches, and the gate is evaluated after each batch (a
 * "look"), until it fails or rules out a regression above the threshold. Each look uses only a share of the gate's
 * false-alarm rates, so that all looks together stay within those rates. */
#ifndef PD_AUTO_RUNS_H
#define PD_AUTO_RUNS_H

#include "cli/loading.h"

#define PD_DEFAULT_MOST_TIME_NS 600e9
#define PD_DEFAULT_SHARE_TO_RULE_OUT 0.02

/* The looks come after 6, 10, 16, 24 and more runs on each side. bisect adds runs in the same steps. */
unsigned pd_runs_of_next_look(unsigned runs);
double pd_false_alarm_share_at(unsigned runs);

/* Turns the gate on, and fills in the defaults and the first runs. */
void pd_plan_auto_runs(struct pd_settings *settings);

/* For a recorder's `review_plan`, with the settings as `context`. It updates them at each look, so that the final
 * comparison uses the same false-alarm share as the last look. */
bool pd_review_auto_runs(struct pd_recorder *recorder, void *context, struct pd_error *error);

/* These load a study from two recording directories, or from the recorder's two sides, and pass it to `action`. */
enum pd_status pd_with_study_of_recordings(const struct pd_settings *settings, const char *const directories[2],
                                           struct pd_reading_rules rules, pd_study_action *action,
                                           struct pd_error *error);
enum pd_status pd_with_recorded_study(const struct pd_settings *settings, const struct pd_recorder *recorder,
                                      struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error);

#endif
