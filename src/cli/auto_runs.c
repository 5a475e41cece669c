#include "cli/auto_runs.h"

#include "cli/comparing.h"
#include "cli/recorder_ui.h"

enum { FIRST_NOISY_RUNS = 6 };

static const double DEFAULT_MOST_TIME_NS = 600e9;

/* From look 1. These add up to 1, and fall slowly enough to leave late looks some power. */
static double share_of_look(unsigned look) {
    return 4.0 / ((look + 3) * (look + 4));
}

struct pd_auto_runs pd_plan_auto_runs(struct pd_settings *settings) {
    struct pd_record_plan *plan = &settings->record.plan;
    plan->runs = 1; /* which decides for exact counts, and can raise no alarm for others */
    plan->most_time_ns = plan->most_time_ns > 0 ? plan->most_time_ns : DEFAULT_MOST_TIME_NS;
    settings->gate.is_on = true;
    settings->gate.false_alarm_share = share_of_look(1);
    if (!settings->gate.threshold.text) {
        settings->gate.threshold = (struct pd_typed_amount){.text = "2%", .value = 0.02, .is_share = true};
    }
    return (struct pd_auto_runs){settings};
}

enum pd_status pd_with_recorded_study(const struct pd_settings *settings, const struct pd_recorder *recorder,
                                      struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error) {
    const char *directories[2];
    pd_words operands[2];
    for (size_t side = 0; side < 2; side++) {
        directories[side] = recorder->sides[side].recording.directory;
        operands[side] = (pd_words){.items = &directories[side], .count = 1};
    }
    rules.sides = PD_TWO_SIDES;
    return pd_with_study(settings, &(pd_operands){operands, 2}, rules, action, error);
}

/* Not if runs were there before, or one was left out. */
static bool have_taken_turns(const struct pd_recorder *recorder) {
    return recorder->sides[PD_BASE].recording.manifest.runs.count == recorder->plan.runs &&
           recorder->sides[PD_HEAD].recording.manifest.runs.count == recorder->plan.runs;
}

bool pd_review_auto_runs(struct pd_recorder *recorder, void *context, struct pd_error *error) {
    struct pd_auto_runs *state = context;
    enum pd_status status = PD_CANNOT_JUDGE;
    state->settings->gate.is_interleaved = have_taken_turns(recorder);
    if (recorder->sides[PD_BASE].added_runs && recorder->sides[PD_HEAD].added_runs) {
        pd_erase_recording_progress(recorder);
        status = pd_with_recorded_study(state->settings, recorder, (struct pd_reading_rules){.is_silent = true},
                                        pd_ask_gate, error);
    }
    unsigned runs = recorder->plan.runs;
    /* One short run may well lack what --function or a filter names. */
    if (status == PD_CANNOT_JUDGE || (status == PD_FAILED && runs == 1)) {
        state->settings->gate.false_alarm_share = share_of_look(++state->looks);
        recorder->plan.runs =
            runs == 1 ? FIRST_NOISY_RUNS : runs + (runs + 3) / 4 * 2; /* even, so each side leads as often */
        return true;
    }
    return status != PD_FAILED;
}
