/* A contrast compares a group of versions with a later group. The series show when costs changed, and the contrast
 * finds the causes. */
#ifndef PD_CONTRAST_H
#define PD_CONTRAST_H

#include "compare/comparison.h"
#include "history/noise.h"

struct pd_contrast {
    pd_ids versions[2]; /* by side, each starting with the version nearest to the other side */
    struct pd_run_set pools[2];
    struct pd_study study;
    struct pd_comparison *comparison;
    pd_id *keys; /* by row: the function's key in `versions->queried`, or PD_NONE */

    struct pd_study neighbours; /* the two nearest versions with their source code. Unused for exact counts */
};

struct pd_contrast_plan {
    const struct pd_versions *versions;
    const struct pd_history_noise *noise;
    const struct pd_series_table *table;
    struct pd_comparison_options options;
    pd_ids changed; /* series that are known to differ between the sides */
};

/* Takes ownership of `versions`. Exact counts are compared directly, one version against one. For noisy costs, each
 * version becomes one run: its mean, corrected for the machine's speed. The caller must then drop the verdicts that the
 * series do not confirm. Returns NULL on failure. */
struct pd_contrast *pd_contrast_new(const struct pd_contrast_plan *plan, pd_ids versions[2],
                                    const struct pd_source_plan *source, struct pd_error *error);
void pd_contrast_free(struct pd_contrast *contrast);

/* Compares the same sides again, with a new estimate of the machine's speed on top of the versions' scales. The caller
 * frees the result. */
struct pd_comparison *pd_contrast_with_own_speed(const struct pd_contrast *contrast,
                                                 const struct pd_contrast_plan *plan);

/* A change in many functions at once biases the versions' scales. The search for causes can measure the bias, because
 * it estimates the speed from the cost outside the causes. Returns the factor that corrects the head's scales, or 1. */
double pd_contrast_speed_error(const struct pd_contrast *contrast, const struct pd_contrast_plan *plan);

/* For noisy versions: finds the causes' source lines. It uses only the two nearest versions, since line numbers differ
 * from version to version. */
PD_MUST_CHECK bool pd_contrast_add_source(struct pd_contrast *contrast, const struct pd_versions *versions,
                                          const struct pd_source_plan *source, struct pd_error *error);

#endif
