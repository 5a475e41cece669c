/* Records pairs of commits in turns. A commit is built when its first run is needed, and its worktree lasts until the
 * end, so none is built twice. */
#ifndef PD_BISECT_PAIRS_H
#define PD_BISECT_PAIRS_H

#include "bisect/directory.h"
#include "record/recorder.h"

enum pd_pair_status {
    PD_PAIR_READY,
    PD_PAIR_SKIPPED,   /* one of its commits does not build or run */
    PD_PAIR_EXHAUSTED, /* the limit on its runs or its time is reached */
    PD_PAIR_FAILED,
};

struct pd_built_commit {
    char *id;
    struct pd_worktree worktree;
    bool is_warm;
};

/* Set the first three fields, and zero the rest. */
struct pd_pairs {
    struct pd_recorder *recorder;
    /* The template for every commit; its `commit` and `snapshot_of` are those of the bad commit. */
    struct pd_workload workload;
    void (*tell_skip)(const struct pd_recorder *recorder, const struct pd_skipped_commit *skipped);

    bool shares_runs; /* exact counts need not take turns, so one recording of a commit serves all its pairs */
    struct pd_bisect_directory directory;
    PD_ARRAY(struct pd_built_commit) built;
    pd_string_list measured; /* commits that were measured successfully; a later failure of one is fatal */
    pd_skipped_commits skipped;
    pd_string_list recordings; /* the directories of all pairs that were ready */
    int exit_statuses[2];      /* of the first pair */
    pd_warnings warnings;      /* the warnings from recording the first pair */
};

struct pd_pair {
    const char *commits[2];
    char *directories[2];
    unsigned runs[2];
    int exit_statuses[2];
};

/* Release the pairs even after a failure. */
PD_MUST_CHECK bool pd_pairs_open(struct pd_pairs *pairs, const char *directory, struct pd_error *error);
void pd_pairs_release(struct pd_pairs *pairs);

/* Fills in `pair`, with the counts of runs that are already saved. It borrows the commits. Release the pair even after
 * a failure. */
PD_MUST_CHECK bool pd_pair_find(const struct pd_pairs *pairs, const char *base, const char *head, struct pd_pair *pair,
                                struct pd_error *error);
void pd_pair_release(struct pd_pair *pair);

static inline unsigned pd_pair_runs(const struct pd_pair *pair) {
    return pair->runs[PD_BASE] < pair->runs[PD_HEAD] ? pair->runs[PD_BASE] : pair->runs[PD_HEAD];
}

/* Records until each side has `runs` runs, or until `most_time_ns` has passed (0 for no limit). The first pair must be
 * the good and the bad commit, which are never skipped. */
enum pd_pair_status pd_pair_record(struct pd_pairs *pairs, struct pd_pair *pair, unsigned runs, double most_time_ns,
                                   struct pd_error *error);

#endif
