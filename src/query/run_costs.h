/* The cost of each row in each run. The statistical tests work on these matrices. */
#ifndef PD_RUN_COSTS_H
#define PD_RUN_COSTS_H

#include "query/figures.h"

struct pd_run_costs {
    struct pd_matrix matrices[2][2]; /* by scope, then by side. Their totals count negative costs by magnitude */
    bool has_plain_totals;           /* every run has cost, and none has costs of both signs */
};

const struct pd_run_costs *pd_run_costs(const struct pd_study *study, size_t metric);
void pd_run_costs_free(struct pd_run_costs *costs);

/* The mean cost of one sample. If --kind declares another metric to be sampled, each unit counts as a sample. */
double pd_mean_sample_cost(const struct pd_study *study, size_t metric, size_t side);

/* The overall cost of each run, the base's runs first. The caller frees the array. */
double *pd_run_overalls(const struct pd_study *study, size_t metric);

/* For each run, the factor that converts costs in the tested metric (`tested_on`) to costs in `metric`. The caller
 * frees the array. */
double *pd_run_conversions(const struct pd_study *study, size_t metric);

/* Adds a row's cost in each run to `costs`. `conversions` comes from pd_run_conversions, and may be scaled. */
void pd_add_row_runs(const struct pd_study *study, size_t metric, pd_id row, enum pd_scope scope,
                     const double *conversions, double *costs);

static inline size_t pd_study_runs(const struct pd_study *study) {
    return study->sides[PD_BASE].runs + study->sides[PD_HEAD].runs;
}

#endif
