#include "cli/bisecting.h"

#include "bisect/commits.h"
#include "cli/auto_runs.h"
#include "cli/comparing.h"
#include "cli/messages.h"
#include "cli/recorder_ui.h"
#include "compare/advice.h"
#include "output/quantity.h"

/* MOST_RUNS is for each side. More runs are added only if the user gave --max-time. */
enum { MOST_RUNS = 54, SKIP_OUTPUT_LINES = 5 };

void pd_tell_skip(const struct pd_recorder *recorder, const struct pd_skipped_commit *skipped) {
    pd_erase_recording_progress(recorder);
    pd_tell("  skipped: %s", skipped->reason);
    pd_tell_job_output(&recorder->supervisor, SKIP_OUTPUT_LINES);
}

static enum pd_status with_study_of_pair(struct pd_bisecting *state, struct pd_reading_rules rules,
                                         pd_study_action *action, struct pd_error *error) {
    const struct pd_pair *pair = &state->pair;
    state->settings.gate.false_alarm_share = pd_false_alarm_share_at(pd_pair_runs(pair));
    state->settings.gate.is_interleaved = !state->pairs->shares_runs && pair->runs[PD_BASE] == pair->runs[PD_HEAD];
    state->settings.input.source_commits[PD_BASE] = pair->commits[PD_BASE];
    state->settings.input.source_commits[PD_HEAD] = pair->commits[PD_HEAD];
    /* Every comparison gets the source, because edits decide between causes that samples cannot tell apart. */
    rules.source = PD_OPTIONAL_SOURCE;
    pd_erase_recording_progress(state->pairs->recorder);
    return pd_with_study_of_recordings(&state->settings, (const char *const *)pair->directories, rules, action, error);
}

static bool turn_to_pair(struct pd_bisecting *state, const char *base, const char *head, struct pd_error *error) {
    double given_ns = state->settings.record.plan.most_time_ns;
    state->time_left_ns = given_ns > 0 ? given_ns : PD_DEFAULT_MOST_TIME_NS;
    pd_pair_release(&state->pair);
    return pd_pair_find(state->pairs, base, head, &state->pair, error);
}

enum pd_status pd_with_bisected_study(struct pd_bisecting *state, const char *base, const char *head,
                                      pd_study_action *action, struct pd_error *error) {
    struct pd_reading_rules rules = {.wants_page = state->settings.run.report != NULL,
                                     .earlier_warnings = &state->pairs->warnings};
    return turn_to_pair(state, base, head, error) ? with_study_of_pair(state, rules, action, error) : PD_FAILED;
}

/* The first pair starts with one run, as run --runs auto does, since it is not yet known whether the counts are
 * exact. */
static enum pd_pair_status record_first_runs(struct pd_bisecting *state, unsigned least, struct pd_error *error) {
    const struct pd_settings *settings = &state->settings;
    unsigned runs = settings->record.has_runs ? settings->record.plan.runs : PD_AUTO_RUNS;
    if (runs == PD_AUTO_RUNS && state->pairs->measured.count && !state->pairs->shares_runs) {
        runs = pd_runs_of_next_look(0);
    }
    return pd_pair_record(state->pairs, &state->pair, runs > least ? runs : least, 0, error);
}

static enum pd_pair_status record_more_runs(struct pd_bisecting *state, struct pd_error *error) {
    unsigned runs = pd_pair_runs(&state->pair);
    if (state->time_left_ns <= 0 || (runs >= MOST_RUNS && state->settings.record.plan.most_time_ns <= 0)) {
        return PD_PAIR_EXHAUSTED;
    }
    double start_ns = pd_monotonic_ns();
    enum pd_pair_status status =
        pd_pair_record(state->pairs, &state->pair, pd_runs_of_next_look(runs), state->time_left_ns, error);
    state->time_left_ns -= pd_monotonic_ns() - start_ns;
    return status;
}

/* Without a --threshold, any confirmed regression counts. But to conclude that there is none, it is enough to rule out
 * one of PD_DEFAULT_SHARE_TO_RULE_OUT. */
static bool rules_out(const struct pd_settings *settings, const struct pd_comparison *comparison,
                      const struct pd_gate *gate, double threshold, double *could_hide) {
    bool is_only_doubt = gate->reasons.count == 1 && gate->reasons.items->kind == PD_GATE_NOT_RULED_OUT;
    *could_hide = is_only_doubt                  ? gate->reasons.items->amount
                  : gate->status == PD_GATE_PASS ? threshold
                                                 : pd_could_hide(gate->overall);
    return gate->status == PD_GATE_PASS ||
           (is_only_doubt && !settings->gate.threshold.text &&
            *could_hide <= PD_DEFAULT_SHARE_TO_RULE_OUT * fabs(comparison->kept.totals[PD_BASE]));
}

static enum pd_status look_at_range(const struct pd_settings *settings, const struct pd_study *study,
                                    struct pd_error *error) {
    struct pd_bisecting *state = pd_bisecting_of(settings);
    struct pd_bisection *result = &state->result;
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings));
    struct pd_settings gated = *settings;
    gated.gate.is_on = true;
    struct pd_choices choices;
    state->pairs->shares_runs = comparison->overall_parameters.is_exact;
    bool done = pd_read_choices(&gated, comparison, &choices, error);
    if (done) {
        struct pd_findings findings =
            pd_find(comparison, (struct pd_findings_plan){.limit = &(size_t){0}, .gate = &choices.rules});
        state->unit = pd_selected_metric(pd_study_chosen(study))->unit;
        result->good_total = fabs(comparison->kept.totals[PD_BASE]);
        result->excused = findings.gate.excused;
        if (pd_choose_followed(&state->followed, comparison, &findings.gate, choices.rules, settings->query.own)) {
            result->outcome = PD_BISECT_UNSURE;
            result->change = state->followed.change;
            state->is_decided = state->followed.name || !pd_may_hide_cause(comparison, choices.rules, &findings.gate);
        } else {
            bool is_ruled_out =
                rules_out(settings, comparison, &findings.gate, choices.rules.threshold, &result->could_hide);
            result->outcome = is_ruled_out ? PD_BISECT_NO_REGRESSION : PD_BISECT_UNCONFIRMED;
            result->change = comparison->kept.test;
            state->is_decided = is_ruled_out || (comparison->is_exact && !comparison->has_intervals);
        }
        pd_findings_release(&findings);
    }
    pd_choices_release(&choices);
    pd_comparison_free(comparison);
    return done ? PD_DONE : PD_FAILED;
}

static bool confirm_regression(struct pd_bisecting *state, struct pd_error *error) {
    if (!turn_to_pair(state, state->result.good, state->result.bad, error)) {
        return false;
    }
    bool has_looked = false;
    enum pd_pair_status status = record_first_runs(state, 1, error);
    while (status == PD_PAIR_READY) {
        unsigned runs = pd_pair_runs(&state->pair);
        has_looked =
            with_study_of_pair(state, (struct pd_reading_rules){.is_silent = true}, look_at_range, error) == PD_DONE;
        /* A failure after just one run is not final: a short run may lack the function that --function or a filter
         * names. */
        if (has_looked ? state->is_decided : runs > 1 || state->pairs->shares_runs) {
            break;
        }
        if (runs > 1) {
            pd_tell("  no cause is confirmed after %u runs a side", runs);
        }
        status = record_more_runs(state, error);
    }
    return status != PD_PAIR_FAILED && has_looked;
}

static enum pd_status look_at_pair(const struct pd_settings *settings, const struct pd_study *study,
                                   struct pd_error *error) {
    (void)error;
    struct pd_bisecting *state = pd_bisecting_of(settings);
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings));
    struct pd_test change = pd_test_followed(&state->followed, comparison, settings->query.own);
    bool is_exact = state->pairs->shares_runs;
    bool has_cause = comparison->causes.all.count && comparison->causes.all.items->test.verdict == PD_REGRESSED;
    /* With exact counts, a verdict needs a minimum size, which one part of a regression may not reach. */
    bool has_risen = change.verdict == PD_REGRESSED || (is_exact && change.margin <= change.estimate / 10);
    change.margin = isnan(change.margin) ? INFINITY : change.margin;
    state->answer = (struct pd_answer){change, has_risen && change.estimate > 0 && pd_pair_runs(&state->pair) > 1,
                                       has_cause || is_exact || state->followed.cost > PD_FOLLOW_SUBTREE};
    pd_comparison_free(comparison);
    return PD_DONE;
}

static void tell_question(const struct pd_question *question) {
    pd_string_list ids = {0};
    pd_commits commits = {0};
    struct pd_error ignored;
    pd_string_list_add(&ids, question->head);
    const char *subject = pd_describe_commits(&ids, &commits, &ignored) && commits.count ? commits.items->subject : "";
    if (question->purpose == PD_TO_HALVE) {
        double steps = ceil(log2((double)question->suspects));
        pd_tell("%zu commits left, about %.0f step%s: testing %.12s, %s", question->suspects, steps,
                pd_plural((size_t)steps), question->head, subject);
    } else if (question->purpose == PD_TO_CONFIRM) {
        pd_tell("confirming %.12s against %s%.12s", question->head, question->suspects == 1 ? "its parent, " : "",
                question->base);
    } else {
        pd_tell("%s %.12s..%.12s", question->purpose == PD_TO_PROBE ? "testing the merged branch" : "measuring again",
                question->base, question->head);
    }
    pd_commits_release(&commits);
    pd_string_list_release(&ids);
}

static void tell_answer(const struct pd_bisecting *state) {
    struct pd_test change = state->answer.change;
    unsigned runs = pd_pair_runs(&state->pair);
    char interval[128] = "";
    if (change.margin > 0 && isfinite(change.margin)) {
        snprintf(interval, sizeof interval, " (%s)",
                 pd_interval(change.estimate - change.margin, change.estimate + change.margin, state->unit).text);
    }
    pd_tell("  %s%s since %.12s: %ld%% of the regression, from %u run%s a side",
            pd_change(change.estimate, state->unit).text, interval, state->pair.commits[PD_BASE],
            lround(100 * change.estimate / state->result.change.estimate), runs, pd_plural(runs));
}

/* Exact counts need two runs a side to confirm that they repeat. Noisy data always needs two, to give an interval. */
static enum pd_pair_status ask(void *context, const struct pd_question *question, bool wants_more,
                               struct pd_answer *answer, struct pd_error *error) {
    struct pd_bisecting *state = context;
    if (!wants_more) {
        tell_question(question);
        if (!turn_to_pair(state, question->base, question->head, error)) {
            return PD_PAIR_FAILED;
        }
    }
    unsigned least = question->purpose == PD_TO_CONFIRM || !state->pairs->shares_runs ? 2 : 1;
    enum pd_pair_status status = wants_more ? record_more_runs(state, error) : record_first_runs(state, least, error);
    if (status != PD_PAIR_READY) {
        return status;
    }
    if (with_study_of_pair(state, (struct pd_reading_rules){.is_silent = true}, look_at_pair, error) != PD_DONE) {
        pd_error_set(error, "comparing %.12s with %.12s: %s", question->base, question->head, error->message);
        return PD_PAIR_FAILED;
    }
    *answer = state->answer;
    tell_answer(state);
    return status;
}

static bool search(struct pd_bisecting *state, struct pd_error *error) {
    struct pd_bisection *result = &state->result;
    result->followed = state->followed.name;
    result->cost = state->followed.cost;
    pd_tell("  following %.200s: %s, %s of the run", result->followed ? result->followed : "the whole run",
            pd_change(result->change.estimate, state->unit).text,
            pd_share(result->change.estimate / result->good_total).text);
    struct pd_search_plan plan = {result->good, result->bad, result->change, &state->pairs->skipped, ask, state};
    return pd_find_steps(&plan, result, error) &&
           (result->outcome != PD_BISECT_COMMIT ||
            pd_list_changed_files(result->steps.items->after, &result->files, error));
}

bool pd_bisect(struct pd_bisecting *state, struct pd_error *error) {
    struct pd_bisection *result = &state->result;
    pd_string_list range = {0};
    bool done = pd_list_range(result->good, result->bad, &range, error);
    result->commit_count = range.count;
    pd_string_list_release(&range);
    if (done) {
        pd_tell("comparing the good commit, %.12s, with the bad one, %.12s; the range has %zu commit%s", result->good,
                result->bad, result->commit_count, pd_plural(result->commit_count));
    }
    done = done && confirm_regression(state, error) && (!pd_bisection_has_regression(result) || search(state, error));
    result->skipped = state->pairs->skipped;
    return done;
}

void pd_bisecting_release(struct pd_bisecting *state) {
    pd_bisection_steps_release(&state->result.steps);
    pd_string_list_release(&state->result.files);
    pd_followed_release(&state->followed);
    pd_pair_release(&state->pair);
}
