/* What changed over many versions of a program: steps with their causes, and drifts. docs/history.md has the method. */
#ifndef PD_HISTORY_H
#define PD_HISTORY_H

#include "compare/gate.h"
#include "history/contrast.h"

/* A change between the versions `at - 1` and `at`. */
struct pd_step {
    size_t at;
    size_t until;      /* the version that took it back soon after, or 0 if it lasted */
    bool is_from_self; /* self costs show it, not only total ones */
    struct pd_contrast *contrast;
    struct pd_step_cause *causes; /* by cause of the comparison */
};

struct pd_step_cause {
    const struct pd_cost_series *series; /* that shows it best, or NULL */
    size_t range[2];                     /* where else it could well have come */
    size_t undone_at;                    /* the later step that took it back, or 0 */
};

typedef PD_ARRAY(struct pd_step) pd_steps;

/* A rise that is in no step. */
struct pd_drift {
    pd_id key;
    struct pd_function_text function;
    PD_ARRAY(const struct pd_cost_series *) series; /* the self costs in which it shows, largest first; or its total */
    size_t from;
    size_t to;
    double estimate;
    double margin; /* half the width of its 95% interval */
    double base;   /* those costs at `from` */
};

struct pd_history {
    struct pd_versions versions;
    const char *const *names; /* by version */
    struct pd_parameters parameters;
    struct pd_history_noise noise;
    struct pd_series_table table; /* as queried, and at the usual speed */
    struct pd_cost_series speed;  /* the versions' scales; without costs unless the functions told them */

    pd_steps steps;                   /* in order, as are the next */
    pd_steps reverted;                /* they never became the level */
    PD_ARRAY(struct pd_drift) drifts; /* largest first */

    /* For a gate: the newest version against the level before it. It is one of the steps, or else `no_step`. */
    bool judges_newest;
    const struct pd_step *newest;
    struct pd_step no_step;

    struct pd_contrast *drift_contrast; /* holds the drifts' names */
    pd_warnings warnings;
};

struct pd_history_plan {
    const struct pd_run_set *sets; /* two or more, which must outlive the history, as must the names */
    const char *const *names;
    size_t count;
    struct pd_query query;
    struct pd_comparison_options options;
    bool judges_newest;
    unsigned jobs;

    /* Gives the source of a version and of the one before it. That lasts as long as the history. */
    const struct pd_source_plan *(*find_source)(void *context, size_t version);
    void *context;
};

/* `history` starts zeroed, but for any earlier warnings, and must not move. Release it even after a failure. */
PD_MUST_CHECK bool pd_history_init(struct pd_history *history, const struct pd_history_plan *plan,
                                   struct pd_error *error);
void pd_history_release(struct pd_history *history);

/* How much slower everything was in the newest version than in the level before it, which was taken out: 0.2 for a
 * fifth. */
double pd_newest_slowdown(const struct pd_history *history);

/* That may have been the program's doing, so a gate's bound must allow for it, and a vast one cannot pass. */
void pd_allow_for_slowdown(const struct pd_history *history, struct pd_gate *gate);

/* Any study of it, for the metric's name and what a row stands for. */
static inline const struct pd_study *pd_history_study(const struct pd_history *history) {
    return &history->versions.queried.all[history->versions.count - 1].study;
}

#endif
