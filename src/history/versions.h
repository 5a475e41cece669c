/* The versions of a program in one metric, with each function followed from the first to the last. */
#ifndef PD_VERSIONS_H
#define PD_VERSIONS_H

#include "query/figures.h"

/* One version, as a query sees it. */
struct pd_version_view {
    struct pd_study study; /* of one side */
    pd_id *keys;           /* by function of the summed profile: an id that is the same in all versions, or PD_NONE */
};

/* All versions under one query. */
struct pd_views {
    struct pd_version_view *all;
    size_t key_count;
};

struct pd_versions {
    const struct pd_run_set *sets;
    size_t count;
    struct pd_query query; /* with the default metric filled in */
    unsigned jobs;
    enum pd_unit unit;
    enum pd_kind kind; /* of the metric that is tested */

    struct pd_views whole;   /* without the query's filters and grouping */
    struct pd_views queried; /* with them. The same views as `whole` if the query has none */

    /* By version: how slow its machine was. Costs are divided by it. The geometric mean is 1. */
    double *scales;
    /* The scales were estimated from the functions. Otherwise they come from a calibration, or are 1. */
    bool has_speeds;
};

/* The caller sets the first four fields of `versions` and zeroes the rest. `names` is by version. Release `versions`
 * even after a failure. */
PD_MUST_CHECK bool pd_versions_init(struct pd_versions *versions, const char *const *names, pd_warnings *warnings,
                                    struct pd_error *error);
void pd_versions_release(struct pd_versions *versions);

static inline bool pd_versions_are_exact(const struct pd_versions *versions) {
    return versions->kind == PD_KIND_EXACT;
}

static inline double pd_version_runs(const struct pd_versions *versions, size_t version) {
    return (double)versions->sets[version].runs.count;
}

double pd_mean_log_scale(const struct pd_versions *versions, pd_ids some);

/* The cost of one sample in the metric that is shown, or 0. */
double pd_version_sample_cost(const struct pd_version_view *view);

/* A plan for a study of one version or two. */
struct pd_study_plan pd_plan_of_versions(const struct pd_versions *versions, const struct pd_run_set *base,
                                         const struct pd_run_set *head);

#endif
