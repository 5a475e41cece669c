/* A comparison of some versions with some later ones, which names the causes of what the series found. */
#ifndef PD_CONTRAST_H
#define PD_CONTRAST_H

#include "compare/comparison.h"
#include "history/noise.h"

struct pd_contrast {
    pd_ids versions[2]; /* by side, each starting with the version nearest to the other side */
    struct pd_run_set pools[2];
    struct pd_study study;
    struct pd_comparison *comparison;
    pd_id *keys; /* by row: among the queried versions, or PD_NONE */

    struct pd_study neighbours; /* the two nearest versions with their source, if that is not `study` itself */
};

struct pd_contrast_plan {
    const struct pd_versions *versions;
    const struct pd_history_noise *noise;
    const struct pd_series_table *table;
    struct pd_comparison_options options;
    pd_ids changed; /* series that are known to differ between the sides */
};

/* Takes over `versions`. Exact counts are compared as they are, one version with one. Otherwise each version's mean run
 * stands as one run, at the usual speed, and the caller must keep only the verdicts that the series confirm. NULL on
 * failure. */
struct pd_contrast *pd_contrast_new(const struct pd_contrast_plan *plan, pd_ids versions[2],
                                    const struct pd_source_plan *source, struct pd_error *error);
void pd_contrast_free(struct pd_contrast *contrast);

/* The same sides, compared without trust in the versions' scales. The caller frees it. */
struct pd_comparison *pd_contrast_with_own_speed(const struct pd_contrast *contrast,
                                                 const struct pd_contrast_plan *plan);

/* A change in many functions at once pulls the versions' scales along. The search for causes tells by how much, as it
 * takes the speed from the cost that they leave. This gives what the head's scales should be multiplied by, or 1. */
double pd_contrast_speed_error(const struct pd_contrast *contrast, const struct pd_contrast_plan *plan);

/* For noisy versions: finds the causes' lines in the two nearest versions, since lines do not add up over several. */
PD_MUST_CHECK bool pd_contrast_add_source(struct pd_contrast *contrast, const struct pd_versions *versions,
                                          const struct pd_source_plan *source, struct pd_error *error);

#endif
