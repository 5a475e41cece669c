/* Records one command, or two in turns. Each run is the command once without the profiler and once under it. */
#ifndef PD_RECORDER_H
#define PD_RECORDER_H

#include "record/checkout.h"
#include "record/collect.h"
#include "record/git.h"

struct pd_record_plan {
    struct pd_profiler_settings settings;
    unsigned runs; /* for each command, as is `warmups` */
    unsigned warmups;
    double timeout_ns;   /* for each execution of a command; 0 for none */
    double most_time_ns; /* no new round of runs starts after this long; 0 for no limit */
    bool ignores_failure;
    const char *work_pattern; /* NULL for the recording's own, if it has one */
};

/* What to run. All of it is borrowed. */
struct pd_workload {
    const char *role;            /* one word for messages and file names: "base"; NULL for a lone command */
    const char *line;            /* a shell command line; or NULL if `words` is set */
    const pd_string_list *words; /* the arguments of a command that runs in the current directory */

    /* For running in a worktree, which requires `line`. */
    const char *commit; /* or NULL */
    const struct pd_repository *repository;
    const char *build;                     /* a shell command, or NULL */
    const struct pd_checkout *snapshot_of; /* if the commit is a copy of the working tree */
    const struct pd_worktree *worktree;    /* if pd_build_revision has made one already */
};

/* The end of an error message, which says what files the workload's worktree lacks. "" if it has no worktree. */
const char *pd_note_on_worktree(const struct pd_workload *workload);

struct pd_recorded_side {
    struct pd_workload workload;
    char *name; /* as messages call it: "the base command" */
    struct pd_target target;
    struct pd_recording recording;
    struct pd_profile_summary summary;
    size_t attempted_runs;
    size_t added_runs;     /* how many of the recording's last runs were added now */
    size_t failed_runs;    /* added although the command failed */
    double resident_bytes; /* the highest of any unprofiled execution */
    double spent_ns;       /* on the attempted runs */
};

struct pd_recorder {
    struct pd_record_plan plan;
    struct pd_supervisor supervisor;
    char *scratch;               /* a temporary directory */
    struct pd_checkout checkout; /* as it was at the start */
    size_t side_count;
    struct pd_recorded_side sides[2];
    const struct pd_recorded_side *culprit; /* the side whose command caused the failure, or NULL */

    const struct pd_profiler *profiler;
    struct pd_profiling profilings[2];
    char *folder;
    char *output;
    char *printed; /* the file for a command's standard output, where its work is counted */

    /* Called when the planned runs are done within the time limit. It may raise `plan.runs` to ask for more, and
     * returns false on failure. May be NULL. */
    bool (*review_plan)(struct pd_recorder *recorder, void *context, struct pd_error *error);
    void *review_context;

    void (*tell)(const struct pd_recorder *recorder, const char *note); /* may be NULL */
    char activity[128];                                                 /* what is going on, for a progress line */
    double run_start_ns;                                                /* of the current run, or 0 */
};

/* The recorder must not move afterwards. Release it even after a failure. */
PD_MUST_CHECK bool pd_recorder_init(struct pd_recorder *recorder, const struct pd_record_plan *plan,
                                    struct pd_error *error);

/* If a signal stopped the recorder, that signal is raised again here, and ends the program. */
void pd_recorder_release(struct pd_recorder *recorder);

/* Adds one of at most two sides, and opens the directory for its runs. pd_measure does the rest. */
PD_MUST_CHECK bool pd_recorder_add(struct pd_recorder *recorder, struct pd_workload workload, const char *directory,
                                   struct pd_error *error);

/* Closes the sides, so that others can be added. */
void pd_recorder_clear(struct pd_recorder *recorder);

/* Chooses the profiler and records all sides. Their targets must be set. */
PD_MUST_CHECK bool pd_recorder_record(struct pd_recorder *recorder, struct pd_error *error);

/* An estimate for the progress line; NaN until a run has finished. */
double pd_recorder_time_left_ns(const struct pd_recorder *recorder);

#endif
