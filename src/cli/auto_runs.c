#include "cli/auto_runs.h"

#include "cli/comparing.h"
#include "cli/recorder_ui.h"

enum { FIRST_NOISY_RUNS = 6 };

unsigned pd_runs_of_next_look(unsigned runs) {
    return runs < FIRST_NOISY_RUNS ? FIRST_NOISY_RUNS
                                   : runs + (runs + 3) / 4 * 2; /* even, so each side goes first equally often */
}

/* Over all looks, these shares add up to 1. They fall slowly, so that late looks still have some statistical power. */
double pd_false_alarm_share_at(unsigned runs) {
    unsigned look = 1;
    for (unsigned planned = FIRST_NOISY_RUNS; planned < runs; planned = pd_runs_of_next_look(planned)) {
        look++;
    }
    return 4.0 / ((look + 3) * (look + 4));
}

void pd_plan_auto_runs(struct pd_settings *settings) {
    struct pd_record_plan *plan = &settings->record.plan;
    plan->runs = 1; /* one run is enough for exact counts, and cannot raise a false alarm on noisy data */
    plan->most_time_ns = plan->most_time_ns > 0 ? plan->most_time_ns : PD_DEFAULT_MOST_TIME_NS;
    settings->gate.is_on = true;
    settings->gate.false_alarm_share = pd_false_alarm_share_at(plan->runs);
    if (!settings->gate.threshold.text) {
        settings->gate.threshold =
            (struct pd_typed_amount){.text = "2%", .value = PD_DEFAULT_SHARE_TO_RULE_OUT, .is_share = true};
    }
}

enum pd_status pd_with_study_of_recordings(const struct pd_settings *settings, const char *const directories[2],
                                           struct pd_reading_rules rules, pd_study_action *action,
                                           struct pd_error *error) {
    const char *words[] = {directories[PD_BASE], directories[PD_HEAD]};
    pd_words operands[] = {{&words[PD_BASE], 1}, {&words[PD_HEAD], 1}};
    rules.sides = PD_TWO_SIDES;
    return pd_with_study(settings, &(pd_operands){operands, 2}, rules, action, error);
}

enum pd_status pd_with_recorded_study(const struct pd_settings *settings, const struct pd_recorder *recorder,
                                      struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error) {
    const char *const directories[] = {recorder->sides[PD_BASE].recording.directory,
                                       recorder->sides[PD_HEAD].recording.directory};
    return pd_with_study_of_recordings(settings, directories, rules, action, error);
}

/* Whether all runs of both sides were recorded in turns. False if a recording had earlier runs, or a run was left
 * out. */
static bool have_taken_turns(const struct pd_recorder *recorder) {
    return recorder->sides[PD_BASE].recording.manifest.runs.count == recorder->plan.runs &&
           recorder->sides[PD_HEAD].recording.manifest.runs.count == recorder->plan.runs;
}

bool pd_review_auto_runs(struct pd_recorder *recorder, void *context, struct pd_error *error) {
    struct pd_settings *settings = context;
    enum pd_status status = PD_CANNOT_JUDGE;
    settings->gate.is_interleaved = have_taken_turns(recorder);
    if (recorder->sides[PD_BASE].added_runs && recorder->sides[PD_HEAD].added_runs) {
        pd_erase_recording_progress(recorder);
        status = pd_with_recorded_study(settings, recorder, (struct pd_reading_rules){.is_silent = true}, pd_ask_gate,
                                        error);
    }
    unsigned runs = recorder->plan.runs;
    /* A failure after just one run is not final: a short run may lack the function that --function or a filter
     * names. */
    if (status == PD_CANNOT_JUDGE || (status == PD_FAILED && runs == 1)) {
        recorder->plan.runs = pd_runs_of_next_look(runs);
        settings->gate.false_alarm_share = pd_false_alarm_share_at(recorder->plan.runs);
        return true;
    }
    return status != PD_FAILED;
}
