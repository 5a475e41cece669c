#include "record/measure.h"

#include "record/review.h"

bool pd_build_revision(struct pd_recorder *recorder, const struct pd_workload *workload, struct pd_worktree *worktree,
                       struct pd_error *error) {
    char revision[64];
    char folder[16];
    snprintf(folder, sizeof folder, "%.12s", workload->role ? workload->role : workload->commit);
    if (workload->role) {
        snprintf(revision, sizeof revision, "the %s, %.12s", workload->role, workload->commit);
    } else {
        snprintf(revision, sizeof revision, "%.12s", workload->commit);
    }
    snprintf(recorder->activity, sizeof recorder->activity, "Building %s", revision);
    char *root = pd_path_in(recorder->scratch, folder);
    bool done = pd_worktree_add(worktree, workload->repository, &recorder->supervisor, workload->commit, root, error);
    if (done && workload->snapshot_of) {
        pd_checkout_backdate_binaries(workload->snapshot_of, root);
    }
    free(root);
    if (!done || !workload->build) {
        return done;
    }
    char name[128];
    snprintf(name, sizeof name, "the build of %s%s", revision, workload->role ? "," : "");
    struct pd_job job = {.name = name,
                         .arguments = (const char *const[]){"sh", "-c", workload->build, NULL},
                         .directory = worktree->directory,
                         .mixes_output = true};
    return pd_supervise_to_success(&recorder->supervisor, &job, error) ||
           pd_fail(error, "%s%s", error->message, pd_note_on_worktree(workload));
}

/* In `run ./app input`, the program's argument is taken for the head command. */
static bool may_be_argument(const struct pd_recorder *recorder, const struct pd_recorded_side *side) {
    const char *line = side->workload.line;
    return side != recorder->sides && !strchr(line, ' ') && strcmp(line, recorder->sides->workload.line) != 0;
}

/* `directory` is NULL for the current directory. */
static bool find_target(const struct pd_recorder *recorder, struct pd_recorded_side *side, const char *directory,
                        struct pd_error *error) {
    if (side->workload.words) {
        return pd_target_of_words(&side->target, side->workload.words, error);
    }
    return pd_target_of_line(&side->target, side->workload.line, directory, error) ||
           pd_fail(error, "%s: %s%s", side->name, error->message,
                   may_be_argument(recorder, side)
                       ? "; if that is an argument, put each command in quotes, as in './old input' './new input'"
                       : pd_note_on_worktree(&side->workload));
}

static void warn_of_programs_in_checkout(const struct pd_recorder *recorder, pd_warnings *warnings) {
    for (size_t i = 0; i < recorder->side_count; i++) {
        const struct pd_recorded_side *side = &recorder->sides[i];
        const pd_string_list *words = &side->target.launch.words;
        const char *program = words->items[side->target.language != PD_NATIVE && words->count > 1];
        if (side->workload.commit && pd_is_in_checkout(side->workload.repository, program)) {
            pd_warn(
                warnings, PD_WARNING_SAME_PROGRAM, program, 0,
                "this program is in your checkout, so every revision runs the same copy; name it by a relative path");
            return;
        }
    }
}

bool pd_measure(struct pd_recorder *recorder, pd_warnings *warnings, struct pd_error *error) {
    struct pd_worktree worktrees[PD_COUNT_OF(recorder->sides)] = {0};
    size_t count = recorder->side_count;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        const struct pd_workload *workload = &recorder->sides[i].workload;
        done = !workload->commit || workload->worktree || pd_build_revision(recorder, workload, &worktrees[i], error);
    }
    for (size_t i = 0; done && i < count; i++) {
        struct pd_recorded_side *side = &recorder->sides[i];
        const struct pd_worktree *worktree = side->workload.worktree ? side->workload.worktree : &worktrees[i];
        done = find_target(recorder, side, worktree->directory, error);
        recorder->culprit = done ? NULL : side;
    }
    if (done) {
        warn_of_programs_in_checkout(recorder, warnings);
        done = pd_recorder_record(recorder, error);
    }
    if (done) {
        pd_recorder_take_warnings(recorder, warnings);
    }
    for (size_t i = 0; i < count; i++) {
        pd_worktree_remove(&worktrees[i], recorder->sides[i].workload.repository);
    }
    return done;
}
