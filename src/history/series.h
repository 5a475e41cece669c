/* A series is one function's cost in each version, with the levels and jumps fitted to it. Only the larger functions
 * get one. */
#ifndef PD_HISTORY_SERIES_H
#define PD_HISTORY_SERIES_H

#include "history/versions.h"
#include "stats/parameters.h"

/* A change of level between the versions `at - 1` and `at`. */
struct pd_jump {
    size_t at;
    size_t until;    /* the version that reverted it soon after, or 0 if it lasted */
    size_t range[2]; /* a 95% confidence interval for `at` */
    double size;
    double score; /* in standard errors; infinite for exact counts */
    pd_id step;   /* the step that it belongs to, or PD_NONE */
};

/* The variance of a version's cost c is `factor` times (dispersion c + (run_spread c)^2) / runs + (build_spread c)^2.
 */
struct pd_series_noise {
    double dispersion;
    double run_spread;
    double build_spread;
    double factor;
    double degrees;
};

struct pd_cost_series {
    pd_id key; /* PD_NONE for the overall cost */
    enum pd_scope scope;
    struct pd_function_text names[2]; /* in the first and the last version that has it */
    double share;                     /* of the run, on average */

    /* By version. */
    double *costs;        /* in a mean run */
    float *run_variances; /* between runs, corrected for the speed of each run; 0 for a single run */
    /* The call count divided by its mean over the versions that have calls. NULL if unknown, and for total costs. */
    float *call_shares;
    double *levels; /* the fitted costs, without noise and without reverted changes */

    bool is_no_reference; /* it changed over the history, so it cannot show the machines' speeds */
    struct pd_series_noise noise;
    PD_ARRAY(struct pd_jump) jumps; /* in order */
    double drift_variance;          /* the variance of the change in level outside the jumps */
};

struct pd_series_table {
    size_t version_count;
    PD_ARRAY(struct pd_cost_series) all; /* the overall cost; then self costs, largest first; then total costs */
    size_t self_end;
    /* By scope, then by key; or PD_NONE. A function without callees has one series for both scopes. */
    pd_id *ids[2];
    double *sample_costs; /* by version */
};

/* Makes a series for each function that is large enough in at least one version. The costs are not yet corrected for
 * the machines' speeds. */
struct pd_series_table pd_measure_series(const struct pd_versions *versions, struct pd_views views,
                                         const struct pd_parameters *parameters);
void pd_series_table_release(struct pd_series_table *table);
void pd_cost_series_release(struct pd_cost_series *series);

/* Divides each version's figures by its entry in `divisors`. */
void pd_divide_series(struct pd_series_table *table, const double *divisors);

/* Returns NULL if `key` is PD_NONE or the function has no series. */
static inline struct pd_cost_series *pd_series_of(const struct pd_series_table *table, enum pd_scope scope, pd_id key) {
    return key == PD_NONE || table->ids[scope][key] == PD_NONE ? NULL : &table->all.items[table->ids[scope][key]];
}

static inline struct pd_cost_series *pd_overall_series(const struct pd_series_table *table) {
    return table->all.items;
}

/* Whether this version lies within a change that was soon reverted. */
bool pd_is_off_level(const struct pd_cost_series *series, size_t version);

#endif
