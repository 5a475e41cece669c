#include "bisect/pairs.h"

#include "bisect/commits.h"
#include "record/files.h"
#include "record/measure.h"
#include "record/saved_settings.h"

static void describe_text(pd_buffer *into, const char *name, const char *value) {
    if (value && value[0]) {
        pd_buffer_format(into, "%s: %s\n", name, value);
    }
}

static void describe_count(pd_buffer *into, const char *name, unsigned value) {
    if (value) {
        pd_buffer_format(into, "%s: %u\n", name, value);
    }
}

/* The recording options are saved in the directory. Otherwise a resumed bisection would reuse old runs, and silently
 * ignore options that changed. */
bool pd_pairs_open(struct pd_pairs *pairs, const char *directory, struct pd_error *error) {
    const struct pd_record_plan *plan = &pairs->recorder->plan;
    const struct pd_profiler_settings *settings = &plan->settings;
    const char *call_graph = settings->unwinding == PD_UNWIND_FRAME_POINTERS ? "fp" : "dwarf";
    pd_buffer text = {0};
    describe_text(&text, "command", pairs->workload.line);
    describe_text(&text, "in", pairs->workload.repository->prefix);
    describe_text(&text, "--build", pairs->workload.build);
    describe_text(&text, "--profiler", settings->choice);
    describe_count(&text, "--rate", settings->rate_hz);
    describe_text(&text, "--call-graph", settings->has_unwinding ? call_graph : NULL);
    describe_count(&text, "--stack-size", settings->stack_bytes);
    describe_text(&text, "--clock", settings->has_clock ? pd_clock_names[settings->clock] : NULL);
    describe_text(&text, "--work-pattern", plan->work_pattern);
    describe_text(&text, "--ignore-failure", plan->ignores_failure ? "yes" : NULL);
    describe_text(&text, "--no-source-maps", settings->ignores_source_maps ? "yes" : NULL);
    bool done = pd_bisect_directory_open(&pairs->directory, directory, pd_buffer_string(&text), error);
    PD_RELEASE(text);
    return done;
}

void pd_pairs_release(struct pd_pairs *pairs) {
    PD_EACH (built, pairs->built) {
        pd_worktree_remove(&built->worktree, pairs->workload.repository);
        free(built->id);
    }
    PD_EACH (skipped, pairs->skipped) {
        free(skipped->id);
        free(skipped->reason);
    }
    PD_RELEASE(pairs->built);
    PD_RELEASE(pairs->skipped);
    pd_string_list_release(&pairs->measured);
    pd_string_list_release(&pairs->recordings);
    pd_warnings_release(&pairs->warnings);
    pd_bisect_directory_close(&pairs->directory);
}

/* Also makes the recorder reuse the profiler and the --call-graph with which the saved runs were made. */
static bool count_runs(const struct pd_pairs *pairs, struct pd_pair *pair, struct pd_error *error) {
    bool done = true;
    for (int side = 0; done && side < 2; side++) {
        struct pd_manifest manifest = {0};
        done = !pd_is_recording(pair->directories[side]) || pd_manifest_read(&manifest, pair->directories[side], error);
        pair->runs[side] = (unsigned)manifest.runs.count;
        if (done && manifest.runs.count) {
            pair->exit_statuses[side] = manifest.runs.items->exit_status;
            pd_adopt_saved_settings(&pairs->recorder->plan.settings, &manifest,
                                    pd_text_of(manifest.traits[PD_TRAIT_COMMAND]).data);
        }
        pd_manifest_release(&manifest);
    }
    return done;
}

bool pd_pair_find(const struct pd_pairs *pairs, const char *base, const char *head, struct pd_pair *pair,
                  struct pd_error *error) {
    *pair = (struct pd_pair){{base, head},
                             {pd_recording_of_commit(&pairs->directory, base, head, pairs->shares_runs),
                              pd_recording_of_commit(&pairs->directory, head, base, pairs->shares_runs)}};
    return count_runs(pairs, pair, error);
}

void pd_pair_release(struct pd_pair *pair) {
    free(pair->directories[PD_BASE]);
    free(pair->directories[PD_HEAD]);
    *pair = (struct pd_pair){0};
}

static struct pd_built_commit *find_built(const struct pd_pairs *pairs, const char *commit) {
    PD_EACH (built, pairs->built) {
        if (strcmp(built->id, commit) == 0) {
            return built;
        }
    }
    return NULL;
}

static void note_skip(struct pd_pairs *pairs, const char *commit, const char *reason) {
    PD_PUSH(pairs->skipped,
            (struct pd_skipped_commit){pd_text_copy(pd_text_of(commit)), pd_text_copy(pd_text_of(reason))});
    pairs->tell_skip(pairs->recorder, &PD_LAST(pairs->skipped));
    pairs->recorder->supervisor.blames_last_job = false;
    struct pd_built_commit *built = find_built(pairs, commit);
    if (built) {
        pd_worktree_remove(&built->worktree, pairs->workload.repository);
    }
}

static bool may_skip(const struct pd_pairs *pairs, const char *commit) {
    return pairs->measured.count && !pd_is_listed(&pairs->measured, commit);
}

/* Skips a commit whose build or command failed with `error`. It fails instead if the commit is not to blame, as after a
 * signal or on a full disk. */
static enum pd_pair_status skip(struct pd_pairs *pairs, const char *commit, struct pd_error *error) {
    struct pd_recorder *recorder = pairs->recorder;
    if (!may_skip(pairs, commit) || pd_supervisor_is_stopped(&recorder->supervisor) ||
        pd_disk_is_full(recorder->scratch) || !pd_save_skip_reason(&pairs->directory, commit, error->message, error)) {
        return PD_PAIR_FAILED;
    }
    note_skip(pairs, commit, error->message);
    return PD_PAIR_SKIPPED;
}

static struct pd_workload workload_of(const struct pd_pairs *pairs, const char *commit) {
    struct pd_workload workload = pairs->workload;
    workload.snapshot_of = strcmp(commit, workload.commit) == 0 ? workload.snapshot_of : NULL;
    workload.commit = commit;
    return workload;
}

static enum pd_pair_status build(struct pd_pairs *pairs, const char *commit, struct pd_error *error) {
    if (find_built(pairs, commit)) {
        return PD_PAIR_READY;
    }
    PD_PUSH(pairs->built, (struct pd_built_commit){pd_text_copy(pd_text_of(commit))});
    struct pd_workload workload = workload_of(pairs, commit);
    return pd_build_revision(pairs->recorder, &workload, &PD_LAST(pairs->built).worktree, error)
               ? PD_PAIR_READY
               : skip(pairs, commit, error);
}

/* Adds runs to the sides from `first` to `last`, whose commits are already built. */
static enum pd_pair_status record_sides(struct pd_pairs *pairs, struct pd_pair *pair, int first, int last,
                                        struct pd_error *error) {
    struct pd_recorder *recorder = pairs->recorder;
    unsigned warmups = recorder->plan.warmups;
    bool is_warm = true;
    bool done = true;
    for (int side = first; done && side <= last; side++) {
        struct pd_built_commit *built = find_built(pairs, pair->commits[side]);
        struct pd_workload workload = workload_of(pairs, pair->commits[side]);
        workload.worktree = &built->worktree;
        is_warm &= built->is_warm;
        built->is_warm = true;
        done = pd_recorder_add(recorder, workload, pair->directories[side], error);
    }
    recorder->plan.warmups = is_warm ? 0 : warmups;
    pd_warnings warnings = {0};
    done = done && pd_measure(recorder, pairs->recordings.count ? &warnings : &pairs->warnings, error);
    pd_warnings_release(&warnings);
    recorder->plan.warmups = warmups;
    const char *culprit = recorder->culprit ? recorder->culprit->workload.commit : NULL;
    pd_recorder_clear(recorder);
    if (!done) {
        return culprit ? skip(pairs, culprit, error) : PD_PAIR_FAILED;
    }
    return count_runs(pairs, pair, error) ? PD_PAIR_READY : PD_PAIR_FAILED;
}

/* One side can have fewer runs, after an interruption or if the other reuses the runs of another pair. That side
 * catches up first. */
static enum pd_pair_status add_runs(struct pd_pairs *pairs, struct pd_pair *pair, unsigned runs,
                                    struct pd_error *error) {
    enum pd_pair_status status = PD_PAIR_READY;
    for (int side = PD_HEAD; status == PD_PAIR_READY && side >= PD_BASE; side--) {
        status = pair->runs[side] < runs ? build(pairs, pair->commits[side], error) : status;
    }
    int behind = pair->runs[PD_BASE] < pair->runs[PD_HEAD] ? PD_BASE : PD_HEAD;
    unsigned level = pair->runs[!behind] < runs ? pair->runs[!behind] : runs;
    if (status == PD_PAIR_READY && pair->runs[behind] < level) {
        pairs->recorder->plan.runs = level - pair->runs[behind];
        status = record_sides(pairs, pair, behind, behind, error);
    }
    if (status == PD_PAIR_READY && level < runs) {
        pairs->recorder->plan.runs = runs - level;
        status = record_sides(pairs, pair, PD_BASE, PD_HEAD, error);
    }
    return status;
}

static bool was_skipped(struct pd_pairs *pairs, const char *commit) {
    bool is_known = pd_is_skipped(&pairs->skipped, commit);
    char *reason = !is_known && may_skip(pairs, commit) ? pd_read_skip_reason(&pairs->directory, commit) : NULL;
    if (reason) {
        note_skip(pairs, commit, reason);
        is_known = true;
    }
    free(reason);
    return is_known;
}

/* Under --ignore-failure, a commit that fails early would look fast. So it is skipped unless its exit status is that of
 * the good or the bad commit. */
static enum pd_pair_status check_exit_status(struct pd_pairs *pairs, const struct pd_pair *pair, int side,
                                             struct pd_error *error) {
    int status = pair->exit_statuses[side];
    if (!pairs->recordings.count) {
        pairs->exit_statuses[side] = status;
    }
    if (status == pairs->exit_statuses[PD_BASE] || status == pairs->exit_statuses[PD_HEAD] ||
        !may_skip(pairs, pair->commits[side])) {
        return PD_PAIR_READY;
    }
    pd_error_set(error, "the command at %.12s exits with status %d, unlike the good and the bad commit",
                 pair->commits[side], status);
    return skip(pairs, pair->commits[side], error);
}

static void add_once(pd_string_list *list, const char *text) {
    if (!pd_is_listed(list, text)) {
        pd_string_list_add(list, text);
    }
}

enum pd_pair_status pd_pair_record(struct pd_pairs *pairs, struct pd_pair *pair, unsigned runs, double most_time_ns,
                                   struct pd_error *error) {
    if (was_skipped(pairs, pair->commits[PD_BASE]) || was_skipped(pairs, pair->commits[PD_HEAD])) {
        return PD_PAIR_SKIPPED;
    }
    pairs->recorder->plan.most_time_ns = most_time_ns;
    enum pd_pair_status status = add_runs(pairs, pair, runs, error);
    for (int side = 0; status == PD_PAIR_READY && side < 2; side++) {
        status = check_exit_status(pairs, pair, side, error);
    }
    for (int side = 0; status == PD_PAIR_READY && side < 2; side++) {
        add_once(&pairs->measured, pair->commits[side]);
        add_once(&pairs->recordings, pair->directories[side]);
    }
    return status;
}
