/* Tests whether the whole run changed, from the raw totals. The tests of features cannot see a uniform change, because
 * they attribute it to the machine's speed. */
#ifndef PD_OVERALL_H
#define PD_OVERALL_H

#include "stats/parameters.h"
#include "stats/summary.h"
#include "stats/verdict.h"

struct pd_overall_data {
    const double *totals; /* by run */
    size_t runs[2];
    double sample_cost; /* or 0 */

    /* Features that did not change relative to the rest. A steady one shows a uniform slowdown with far fewer runs than
     * the total needs. */
    const struct pd_summary *indicators;
    size_t indicator_count;
};

/* A change is confirmed if the total moved far enough, and either the total or an indicator moved significantly. The
 * total must be significant both as it is and in logarithms, or else pass a stricter test with a single slow run
 * winsorised. A large rise that is not confirmed is suspect. The margin is NaN if a side has only one noisy run. */
struct pd_test pd_test_overall(struct pd_overall_data data, const struct pd_parameters *parameters);

/* How many runs on each side would confirm the change if it stayed the same size. 0 if `most` runs are not enough. */
size_t pd_overall_runs_to_confirm(struct pd_test test, const size_t runs[2], size_t most,
                                  const struct pd_parameters *parameters);

/* Predicts what `margin`, measured with `runs`, would become with `later_runs` runs on each side. */
double pd_overall_margin_with(double margin, const size_t runs[2], size_t later_runs,
                              const struct pd_parameters *parameters);

#endif
