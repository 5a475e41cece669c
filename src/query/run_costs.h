/* A study's rows in each single run: the matrices on which the tests work. */
#ifndef PD_RUN_COSTS_H
#define PD_RUN_COSTS_H

#include "query/figures.h"

struct pd_run_costs {
    struct pd_matrix matrices[2][2]; /* by scope, then by side. Their totals count negative costs by magnitude */
    bool has_plain_totals;           /* every run has cost, and none has costs of both signs */
};

const struct pd_run_costs *pd_run_costs(const struct pd_study *study, size_t metric);
void pd_run_costs_free(struct pd_run_costs *costs);

/* --kind may call anything sampled. Each unit of it then counts as a sample. */
double pd_mean_sample_cost(const struct pd_study *study, size_t metric, size_t side);

/* By run, base first: the overall cost. The caller frees the array. */
double *pd_run_overalls(const struct pd_study *study, size_t metric);

/* By run: what turns costs of the metric that `metric` is tested on into its own. The caller frees the array. */
double *pd_run_conversions(const struct pd_study *study, size_t metric);

/* Adds a row's cost in each run to `costs`. `conversions` is the metric's, or a multiple of them. */
void pd_add_row_runs(const struct pd_study *study, size_t metric, pd_id row, enum pd_scope scope,
                     const double *conversions, double *costs);

static inline size_t pd_study_runs(const struct pd_study *study) {
    return study->sides[PD_BASE].runs + study->sides[PD_HEAD].runs;
}

#endif
