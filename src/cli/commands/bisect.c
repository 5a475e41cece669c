#include "base/git.h"
#include "cli/bisecting.h"
#include "cli/comparing.h"
#include "cli/messages.h"
#include "cli/recorder_ui.h"
#include "cli/reporting.h"
#include "cli/revisions.h"
#include "cli/tables.h"
#include "record/files.h"
#include "record/shell.h"

static const struct pd_option OPTIONS[] = {
    {"build", 0, "COMMAND", "A shell command that builds each commit; a commit that fails to build is skipped",
     PD_TEXT(run.build)},
    {"function", 'f', "REGEX", "Follow the regression of a matching function, not the largest one",
     PD_REGEX(rows.function)},
    {"git", 0, "GOOD..BAD", "The range, in place of the first operand", PD_TEXT(run.range)},
    {"uncommitted", 0, NULL, "Use a copy of your working tree, with its edits and new files, as the bad commit",
     PD_FLAG(run.is_uncommitted)},
    {"check", 0, NULL, "Exit as 'profdiff check' would for the two ends of the range", PD_FLAG(gate.is_on)},
    {"report", 0, "FILE", "Also write an HTML report that compares the commit found with its parent",
     PD_TEXT(run.report)},
    {"keep", 0, "DIR", "Keep the runs in DIR, and resume from any that are already there", PD_TEXT(record.directory)},
    {"max-time", 0, "TIME", "Stop adding runs to one comparison after this long (default: 10 minutes, or 54 runs)",
     PD_DURATION(record.plan.most_time_ns)},
    {0},
};

/* Takes the range from the operands, unless --git gave it. */
static bool check_arguments(struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    if (operands->count != (settings->run.range ? 1 : 2)) {
        return pd_fail(error, "bisect takes a range and one command in quotes, as in: profdiff bisect v1.0..HEAD "
                              "--build make './bench input'");
    }
    PD_EACH (operand, *operands) {
        if (operand->count != 1) {
            return pd_fail(error, "bisect takes its command in quotes, not in braces");
        }
    }
    if (settings->query.grouping.by == PD_BY_LINE) {
        return pd_fail(error, "bisect cannot follow a line from commit to commit; leave out --by line, and the result "
                              "still shows the edited lines");
    }
    if (settings->record.directory && !settings->record.directory[0]) {
        return pd_fail(error, "--keep needs the name of a directory");
    }
    settings->run.range = settings->run.range ? settings->run.range : operands->items->items[0];
    settings->input.ignores_source_maps = settings->record.plan.settings.ignores_source_maps;
    return pd_shell_check(PD_LAST(*operands).items[0], error) && pd_check_profiler(settings, error) &&
           pd_check_storing(settings, error);
}

/* If the good commit is on another branch, replaces it by the merge base, where the range starts. */
static bool find_start(const struct pd_settings *settings, char *commits[2], struct pd_error *error) {
    char *base = pd_merge_base(commits[PD_BASE], commits[PD_HEAD]);
    if (!base) {
        return pd_fail(error, "the revisions in '%s' have no common ancestor; a shallow clone may lack it",
                       settings->run.range);
    }
    bool is_empty = strcmp(base, commits[PD_HEAD]) == 0;
    if (!is_empty && strcmp(base, commits[PD_BASE]) != 0) {
        pd_tell("%.12s is not an ancestor of the bad commit, so the search starts at their merge base",
                commits[PD_BASE]);
    }
    free(commits[PD_BASE]);
    commits[PD_BASE] = base;
    return !is_empty ||
           pd_fail(error, "the range '%s' has no commits; write it as GOOD..BAD, with the older revision first",
                   settings->run.range);
}

static enum pd_status status_of(const struct pd_settings *settings, const struct pd_bisection *bisection) {
    if (!settings->gate.is_on) {
        return bisection->outcome == PD_BISECT_COMMIT ? PD_DONE : PD_CANNOT_JUDGE;
    }
    if (pd_bisection_has_regression(bisection)) {
        return PD_FOUND_REGRESSION;
    }
    return bisection->outcome == PD_BISECT_NO_REGRESSION ? PD_DONE : PD_CANNOT_JUDGE;
}

/* With exact counts, one step of a regression may be too small to count as a cause. So the threshold is lowered to half
 * of the step. */
static struct pd_comparison_options options_for_step(const struct pd_bisecting *state) {
    struct pd_comparison_options options = pd_comparison_options_of(&state->settings);
    const struct pd_bisection *bisection = &state->result;
    double threshold = options.threshold * (options.is_share ? bisection->good_total : 1);
    if (state->pairs->shares_runs && pd_leading_step(bisection)) {
        double half = pd_leading_step(bisection)->change.estimate / 2;
        options.threshold = options.has_threshold ? fmin(threshold, half) : half;
        options.has_threshold = true;
        options.is_share = false;
    }
    return options;
}

static enum pd_status show(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    const struct pd_bisecting *state = pd_bisecting_of(settings);
    struct pd_listing listing = pd_listing_plan(settings, 0);
    struct pd_destination destination;
    if ((settings->run.report && !pd_save_report(settings, study, settings->run.report, error)) ||
        !pd_listing_open(settings, &listing, &destination, error)) {
        return PD_FAILED;
    }
    struct pd_comparison *comparison = pd_compare(pd_study_chosen(study), options_for_step(state));
    bool is_for_people = pd_listing_is_for_people(&listing);
    struct pd_findings findings =
        pd_find(comparison, (struct pd_findings_plan){.audience = is_for_people ? PD_FOR_PEOPLE : PD_FOR_PROGRAMS,
                                                      .limit = settings->rows.has_limit ? &listing.limit : NULL});
    (is_for_people ? pd_write_bisection_table : pd_write_bisection_data)(&listing, &state->result, &findings);
    pd_findings_release(&findings);
    pd_comparison_free(comparison);
    return pd_destination_close(&destination, error) ? status_of(settings, &state->result) : PD_FAILED;
}

static enum pd_status bisect(struct pd_bisecting *state, struct pd_error *error) {
    struct pd_settings *settings = &state->settings;
    const struct pd_bisection *result = &state->result;
    /* The output paths are checked this late, because they may be inside the directory that --keep has just made. */
    if (!pd_destination_check(settings->output.path, error) || !pd_destination_check(settings->run.report, error) ||
        !pd_bisect(state, error) || pd_supervisor_is_stopped(&state->pairs->recorder->supervisor)) {
        return PD_FAILED;
    }
    PD_EACH (recording, state->pairs->recordings) {
        if (!pd_store_recording(settings, *recording, NULL, error)) {
            return PD_FAILED;
        }
    }
    const struct pd_bisection_step *step = pd_leading_step(result);
    const char *base = step ? step->before : result->good;
    const char *head = step ? step->after : result->bad;
    char *title = pd_format("%.12s..%.12s: %s", base, head, state->pairs->workload.line);
    settings->output.title = title;
    state->result.wanted = settings->rows.function ? pd_regex_quoted(settings->rows.function) : NULL;
    enum pd_status status = pd_with_bisected_study(state, base, head, show, error);
    free(title);
    return status;
}

/* After a failure the finished runs are kept, unless a signal stopped us and there is no --keep. */
static enum pd_status bisect_in_directory(struct pd_bisecting *state, struct pd_error *error) {
    struct pd_pairs *pairs = state->pairs;
    const char *kept = state->settings.record.directory;
    char *temporary = kept ? NULL : pd_scratch_new(error);
    const char *directory = kept ? kept : temporary;
    enum pd_status status = directory && pd_pairs_open(pairs, directory, error) ? bisect(state, error) : PD_FAILED;
    bool is_stopped = pd_supervisor_is_stopped(&pairs->recorder->supervisor);
    bool is_resumable = status == PD_FAILED && pairs->measured.count && (kept || !is_stopped);
    if (status == PD_FAILED) {
        pd_tell_recording_failure(pairs->recorder, false, error);
    }
    if (is_resumable) {
        pd_tell("the finished runs are saved; to resume, run the same command with --keep %s", directory);
    }
    pd_pairs_release(pairs);
    pd_remove_tree(is_resumable ? NULL : temporary);
    free(temporary);
    return status;
}

static enum pd_status run(const struct pd_settings *given, const pd_operands *operands, struct pd_error *error) {
    struct pd_bisecting state = {*given};
    struct pd_settings *settings = &state.settings;
    if (!check_arguments(settings, operands, error)) {
        return PD_FAILED;
    }
    struct pd_recorder recorder;
    struct pd_revisions revisions = {0};
    enum pd_status status = PD_FAILED;
    if (pd_start_recording(&recorder, &settings->record.plan, error) &&
        pd_resolve_revisions(settings, &recorder, "bisect", &revisions, error) &&
        find_start(settings, revisions.commits, error)) {
        struct pd_workload workload = {.line = PD_LAST(*operands).items[0],
                                       .commit = revisions.commits[PD_HEAD],
                                       .repository = &revisions.repository,
                                       .build = settings->run.build,
                                       .snapshot_of = settings->run.is_uncommitted ? &recorder.checkout : NULL};
        struct pd_pairs pairs = {&recorder, workload, pd_tell_skip};
        state.pairs = &pairs;
        state.result = (struct pd_bisection){.good = revisions.commits[PD_BASE], .bad = revisions.commits[PD_HEAD]};
        status = bisect_in_directory(&state, error);
    } else {
        pd_tell_recording_failure(&recorder, false, error);
    }
    pd_bisecting_release(&state);
    pd_revisions_release(&revisions);
    pd_recorder_release(&recorder);
    return status;
}

const struct pd_command pd_command_bisect = {
    .name = "bisect",
    .operands = "GOOD..BAD 'COMMAND'",
    .summary = "Find the commit behind a regression",
    .description = "Confirms that BAD is costlier than GOOD, and finds the function that causes it. It then bisects "
                   "the commits between them by that function's cost, in temporary worktrees. It prints the commit, "
                   "the cause and the edited lines. The exit status is 3 if no commit can be named.",
    .examples = "profdiff bisect v1.0..HEAD --build make './bench input'\n"
                "profdiff bisect v1.0..HEAD --build make --profiler callgrind --function parse './bench input'\n"
                "profdiff bisect v1.0..HEAD --keep runs 'python3 bench.py'\n",
    .options = {OPTIONS, pd_page_options, pd_recording_options, pd_gate_options, pd_cause_options, pd_view_options,
                pd_work_options, pd_style_options, pd_destination_options, pd_reading_options,
                pd_store_writing_options},
    .run = run,
};
