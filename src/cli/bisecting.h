/* A bisection in progress. It records pairs of commits, compares them as the run command would, and prints progress. */
#ifndef PD_BISECTING_H
#define PD_BISECTING_H

#include "bisect/followed.h"
#include "bisect/search.h"
#include "cli/loading.h"

/* Set `settings`, `pairs` and the result's `good` and `bad`, and zero the rest. Release it even after a failure. */
struct pd_bisecting {
    /* Must be the first member: a study's action gets only the settings, and pd_bisecting_of casts them back. They are
     * updated for each pair. */
    struct pd_settings settings;
    struct pd_pairs *pairs;
    struct pd_bisection result;

    struct pd_followed followed;
    struct pd_pair pair; /* the pair being compared */
    double time_left_ns; /* for adding runs to that pair */
    enum pd_unit unit;
    struct pd_answer answer; /* from the latest comparison */
    bool is_decided;         /* whether the good and the bad commit need no more runs */
};

static inline struct pd_bisecting *pd_bisecting_of(const struct pd_settings *settings) {
    return (struct pd_bisecting *)settings;
}

/* Confirms the regression between the good and the bad commit, and searches for the commit that caused it. */
PD_MUST_CHECK bool pd_bisect(struct pd_bisecting *state, struct pd_error *error);

/* Loads the study of two commits that are already recorded, with their source, and passes it to `action`. */
enum pd_status pd_with_bisected_study(struct pd_bisecting *state, const char *base, const char *head,
                                      pd_study_action *action, struct pd_error *error);

/* For the `tell_skip` of the pairs. */
void pd_tell_skip(const struct pd_recorder *recorder, const struct pd_skipped_commit *skipped);

void pd_bisecting_release(struct pd_bisecting *state);

#endif
