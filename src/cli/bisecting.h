/* A bisection under way: it records pairs of commits, compares them as run would, and tells of its progress. */
#ifndef PD_BISECTING_H
#define PD_BISECTING_H

#include "bisect/followed.h"
#include "bisect/search.h"
#include "cli/loading.h"

/* Set `settings`, `pairs` and the result's `good` and `bad`, and zero the rest. Release it even after a failure. */
struct pd_bisecting {
    struct pd_settings settings; /* comes first, since a study's action gets nothing else; they follow the pair */
    struct pd_pairs *pairs;
    struct pd_bisection result;

    struct pd_followed followed;
    struct pd_pair pair; /* that is being compared */
    double time_left_ns; /* for more runs of it */
    enum pd_unit unit;
    struct pd_answer answer; /* of the last look */
    bool is_decided;         /* whether good and bad have had enough runs */
};

static inline struct pd_bisecting *pd_bisecting_of(const struct pd_settings *settings) {
    return (struct pd_bisecting *)settings;
}

/* Confirms the regression, and searches for it. */
PD_MUST_CHECK bool pd_bisect(struct pd_bisecting *state, struct pd_error *error);

/* Gives `action` the study of two commits that have been compared, with their source. */
enum pd_status pd_with_bisected_study(struct pd_bisecting *state, const char *base, const char *head,
                                      pd_study_action *action, struct pd_error *error);

/* For the `tell_skip` of the pairs. */
void pd_tell_skip(const struct pd_recorder *recorder, const struct pd_skipped_commit *skipped);

void pd_bisecting_release(struct pd_bisecting *state);

#endif
