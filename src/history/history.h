/* What changed over many versions of a program: steps with their causes, and drifts. docs/history.md has the method. */
#ifndef PD_HISTORY_H
#define PD_HISTORY_H

#include "compare/gate.h"
#include "history/contrast.h"

/* A change between the versions `at - 1` and `at`. */
struct pd_step {
    size_t at;
    size_t until;      /* the version that reverted it soon after, or 0 if it lasted */
    bool is_from_self; /* it shows in self costs, not only in total costs */
    struct pd_contrast *contrast;
    struct pd_step_cause *causes; /* by cause of the comparison */
};

struct pd_step_cause {
    const struct pd_cost_series *series; /* the series that shows the cause best, or NULL */
    size_t range[2];                     /* the first and last version that may have introduced it */
    size_t undone_at;                    /* the version of a later step that undid it, or 0 */
};

typedef PD_ARRAY(struct pd_step) pd_steps;

/* A gradual rise that is not part of any step. */
struct pd_drift {
    pd_id key;
    struct pd_function_text function;
    PD_ARRAY(const struct pd_cost_series *) series; /* the self costs in which it shows, largest first; or its total */
    size_t from;
    size_t to;
    double estimate;
    double margin; /* half the width of its 95% interval */
    double base;   /* the cost of those series in version `from` */
};

struct pd_history {
    struct pd_versions versions;
    const char *const *names; /* by version */
    struct pd_parameters parameters;
    struct pd_history_noise noise;
    struct pd_series_table table; /* with the query applied, and corrected for the machines' speeds */
    struct pd_cost_series speed;  /* the versions' scales as a series; empty unless `versions.has_speeds` */

    pd_steps steps;                   /* in order of version, as is `reverted` */
    pd_steps reverted;                /* changes that were reverted within a few versions */
    PD_ARRAY(struct pd_drift) drifts; /* largest first */

    /* For a gate, the newest version is compared with the level before it. `newest` points to that comparison: the last
     * of `steps`, or `no_step` if it found no change. */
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

    /* Returns the source code of a version and of the one before it. The result must live as long as the history. */
    const struct pd_source_plan *(*find_source)(void *context, size_t version);
    void *context;
};

/* `history` must be zeroed, except for any earlier warnings, and must not be moved afterwards. Release it even after a
 * failure. */
PD_MUST_CHECK bool pd_history_init(struct pd_history *history, const struct pd_history_plan *plan,
                                   struct pd_error *error);
void pd_history_release(struct pd_history *history);

/* How much slower all functions were in the newest version than in the level before it: 0.2 means 20%. The history
 * attributed this to the machine and divided it out. */
double pd_newest_slowdown(const struct pd_history *history);

/* The program, not the machine, may have caused that slowdown. This adds it to the gate's estimate of the overall
 * change, and turns a pass into "cannot judge" if the slowdown is very large. */
void pd_allow_for_slowdown(const struct pd_history *history, struct pd_gate *gate);

/* One of the history's studies, for looking up the metric's name and what a row stands for. */
static inline const struct pd_study *pd_history_study(const struct pd_history *history) {
    return &history->versions.queried.all[history->versions.count - 1].study;
}

#endif
