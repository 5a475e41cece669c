#include "cli/auto_runs.h"
#include "cli/comparing.h"
#include "cli/loading.h"
#include "cli/messages.h"
#include "cli/recorder_ui.h"
#include "cli/reporting.h"
#include "cli/revisions.h"
#include "cli/storing.h"
#include "cli/tables.h"
#include "compare/advice.h"
#include "record/files.h"
#include "record/shell.h"

static const char *const SIDE_NAMES[] = {"base", "head"};

static const struct pd_option OPTIONS[] = {
    {"git", 0, "BASE..HEAD",
     "Run the command in temporary worktrees of these revisions; A...B starts at the merge base", PD_TEXT(run.range)},
    {"uncommitted", 0, NULL, "With --git BASE, the head is a copy of your working tree, with its edits and new files",
     PD_FLAG(run.is_uncommitted)},
    {"build", 0, "COMMAND", "With --git, a shell command that builds each revision", PD_TEXT(run.build)},
    {"check", 0, NULL, "Judge the result as 'profdiff check' does, with the same exit status", PD_FLAG(gate.is_on)},
    {"report", 0, "FILE", "Also write an HTML report, as 'profdiff report' does", PD_TEXT(run.report)},
    {"keep", 0, "DIR", "Keep the runs in DIR/base and DIR/head, adding to those that are there",
     PD_TEXT(record.directory)},
    {"max-time", 0, "TIME", "With --runs auto, stop adding runs after this long (default: 10 minutes)",
     PD_DURATION(record.plan.most_time_ns)},
    {0},
};

struct run_state {
    struct pd_settings *settings;
    const pd_operands *commands;
    struct pd_recorder recorder;
    struct pd_revisions revisions; /* zeroed without --git */
    char *temporary_runs;          /* NULL with --keep */
    pd_warnings warnings;
};

/* With --git, one command may serve both sides. */
static const char *command_of(const pd_operands *operands, size_t side) {
    return operands->items[side < operands->count ? side : 0].items[0];
}

static bool check_commands(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    if (!pd_expect_operands(settings->command, operands, settings->run.range ? 1 : 2, 2, error)) {
        return pd_fail(error, "run takes two commands, each in quotes, or one with --git; it got %zu", operands->count);
    }
    PD_EACH (operand, *operands) {
        if (operand->count != 1) {
            return pd_fail(error, "run takes each command in quotes, not in braces");
        }
        if (!pd_shell_check(operand->items[0], error)) {
            return false;
        }
    }
    return true;
}

static bool check_dependent_options(const struct pd_settings *settings, struct pd_error *error) {
    if (settings->run.build && !settings->run.range) {
        return pd_fail(error, "--build goes with --git");
    }
    if (settings->output.omits_source && !settings->run.report) {
        return pd_fail(error, "--no-source goes with --report");
    }
    if (settings->run.is_uncommitted && !settings->run.range) {
        return pd_fail(error, "--uncommitted goes with --git; --git HEAD compares your edits with the last commit");
    }
    bool is_auto = settings->record.plan.runs == PD_AUTO_RUNS;
    const char *gate_option = settings->gate.threshold.text ? "threshold"
                              : settings->gate.allow        ? "allow"
                              : settings->gate.has_subject  ? "gate"
                                                            : NULL;
    if (gate_option && !settings->gate.is_on && !is_auto) {
        return pd_fail(error, "--%s goes with --check", gate_option);
    }
    if (settings->record.plan.most_time_ns > 0 && !is_auto) {
        return pd_fail(error, "--max-time goes with --runs auto");
    }
    if (is_auto && settings->gate.threshold.text && settings->gate.threshold.value == 0) {
        return pd_fail(error,
                       "--runs auto needs a --threshold above 0, since no number of runs rules out every regression");
    }
    const char *keep = settings->record.directory;
    return !keep || keep[0] || pd_fail(error, "--keep needs the name of a directory");
}

static void tell_revisions(const struct run_state *state) {
    const struct pd_checkout *checkout = &state->recorder.checkout;
    const char *base = state->revisions.commits[PD_BASE];
    const char *head = state->revisions.commits[PD_HEAD];
    bool is_one_commit = strcmp(base, head) == 0;
    const char *remark = "";
    if (state->settings->run.is_uncommitted) {
        if (strcmp(head, checkout->commit) != 0) {
            pd_tell("the base is commit %.12s and the head is your working tree, copied as %.12s", base, head);
            return;
        }
        remark = "; there are no uncommitted changes";
    } else if (checkout->has_edits || (is_one_commit && checkout->has_new_text)) {
        remark = "; your uncommitted changes are in neither; add --uncommitted to make them the head";
    } else if (is_one_commit && state->commands->count == 1) {
        remark = "; name an earlier base, or edit files and add --uncommitted";
    }
    pd_tell("the base is commit %.12s and the head is %s%.12s%s", base, is_one_commit ? "also " : "", head, remark);
}

static bool resolve_range(struct run_state *state, struct pd_error *error) {
    if (!pd_resolve_revisions(state->settings, &state->recorder, "--git", &state->revisions, error)) {
        return false;
    }
    tell_revisions(state);
    state->settings->input.source_commits[PD_BASE] = state->revisions.commits[PD_BASE];
    state->settings->input.source_commits[PD_HEAD] = state->revisions.commits[PD_HEAD];
    return true;
}

static bool store_sides(const struct run_state *state, struct pd_error *error) {
    for (size_t side = 0; side < 2; side++) {
        if (!pd_store_recording(state->settings, state->recorder.sides[side].recording.directory, SIDE_NAMES[side],
                                error)) {
            return false;
        }
    }
    return true;
}

static bool record_sides(struct run_state *state, struct pd_error *error) {
    const struct pd_settings *settings = state->settings;
    const char *parent = settings->record.directory;
    if (!parent) {
        parent = state->temporary_runs = pd_scratch_new(error);
    }
    bool done = parent && (!settings->run.range || resolve_range(state, error));
    for (size_t side = 0; done && side < 2; side++) {
        struct pd_workload workload = {.role = SIDE_NAMES[side],
                                       .line = command_of(state->commands, side),
                                       .commit = state->revisions.commits[side],
                                       .repository = &state->revisions.repository,
                                       .build = settings->run.build};
        workload.snapshot_of = side == PD_HEAD && settings->run.is_uncommitted ? &state->recorder.checkout : NULL;
        char *directory = pd_path_in(parent, workload.role);
        done = pd_recorder_add(&state->recorder, workload, directory, error);
        free(directory);
    }
    /* The output paths are checked this late, because they may be inside the directory that --keep has just made. */
    return done && pd_destination_check(settings->output.path, error) &&
           pd_destination_check(settings->run.report, error) &&
           pd_measure_and_tell(&state->recorder, &state->warnings, error);
}

static void suggest_runs(const struct pd_comparison *comparison) {
    struct pd_run_advice advice = pd_advise_runs(comparison);
    bool is_of_memory = comparison->study->metrics.items[comparison->metric].unit == PD_UNIT_BYTES;
    if (advice.runs) {
        pd_tell("these runs pin the overall change down only to within %.0f%%; --runs %zu should reach about %.0f%%%s",
                100 * advice.margin, advice.runs, 100 * advice.later_margin,
                advice.is_enough || is_of_memory
                    ? ""
                    : ", and a quieter machine or exact counts (--profiler callgrind) do better");
    }
}

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    if (settings->run.report && !pd_save_report(settings, study, settings->run.report, error)) {
        return PD_FAILED;
    }
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), pd_comparison_options_of(settings));
    enum pd_status status = pd_present_comparison(settings, comparison, error);
    if (status != PD_FAILED && settings->gate.false_alarm_share == 0) {
        suggest_runs(comparison);
    }
    pd_comparison_free(comparison);
    return status;
}

static enum pd_status compare_sides(struct run_state *state, struct pd_error *error) {
    struct pd_settings titled = *state->settings;
    const char *head = command_of(state->commands, PD_HEAD);
    char *title = titled.run.range ? pd_format("%s: %s", titled.run.range, head)
                                   : pd_format("%s -> %s", command_of(state->commands, PD_BASE), head);
    titled.output.title = title;
    struct pd_reading_rules rules = {
        .wants_page = titled.run.report != NULL, .earlier_warnings = &state->warnings, .source = PD_OPTIONAL_SOURCE};
    enum pd_status status = pd_with_recorded_study(&titled, &state->recorder, rules, show, error);
    free(title);
    return status;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    if (!check_commands(settings, operands, error) || !check_dependent_options(settings, error) ||
        !pd_check_profiler(settings, error) || !pd_check_storing(settings, error) ||
        !pd_check_search_paths(&settings->input.both, error) ||
        !pd_check_search_paths(&settings->input.sides[PD_BASE], error) ||
        !pd_check_search_paths(&settings->input.sides[PD_HEAD], error)) {
        return PD_FAILED;
    }
    struct pd_settings completed = *settings;
    completed.input.ignores_source_maps = settings->record.plan.settings.ignores_source_maps;
    bool is_auto = settings->record.plan.runs == PD_AUTO_RUNS;
    if (is_auto) {
        pd_plan_auto_runs(&completed);
    }
    struct run_state state = {&completed, operands};
    bool is_recorded = pd_start_recording(&state.recorder, &completed.record.plan, error);
    state.recorder.review_plan = is_auto ? pd_review_auto_runs : NULL;
    state.recorder.review_context = &completed;
    is_recorded = is_recorded && record_sides(&state, error);
    enum pd_status status = is_recorded && store_sides(&state, error) ? compare_sides(&state, error) : PD_FAILED;
    /* A fault in the comparison, such as a --metric that the profiles lack, is no reason to lose the runs. */
    bool is_stopped = pd_supervisor_is_stopped(&state.recorder.supervisor);
    bool is_kept = !state.temporary_runs || (is_recorded && status == PD_FAILED && !is_stopped);
    if (status == PD_FAILED) {
        pd_tell_recording_failure(&state.recorder, is_kept, error);
    }
    if (!is_kept) {
        pd_remove_tree(state.temporary_runs);
    }
    free(state.temporary_runs);
    pd_revisions_release(&state.revisions);
    pd_warnings_release(&state.warnings);
    pd_recorder_release(&state.recorder);
    return status;
}

const struct pd_command pd_command_run = {
    .name = "run",
    .operands = "'BASE COMMAND' 'HEAD COMMAND'",
    .summary = "Record two commands in turns, then compare them",
    .description = "Records both commands as record does, in alternating order, and prints what diff would. With "
                   "--git, one command is run in two revisions, and your checkout is left alone.",
    .examples = "profdiff run './old input' './new input'\n"
                "profdiff run --git main..HEAD --build make './bench input'\n"
                "profdiff run --git HEAD --uncommitted --build make './bench input'\n"
                "profdiff run --runs auto --threshold 1% --max-time 5min ./old ./new\n"
                "profdiff run --check --profiler callgrind --runs 1 --report diff.html ./old ./new\n",
    .options = {OPTIONS, pd_page_options, pd_recording_options, pd_gate_options, pd_row_options, pd_cause_options,
                pd_view_options, pd_part_options, pd_work_options, pd_side_work_options, pd_style_options,
                pd_destination_options, pd_recorded_source_options, pd_reading_options, pd_store_writing_options},
    .run = run,
};
