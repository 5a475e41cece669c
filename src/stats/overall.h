/* The test of the runs' raw totals, whose change the tests of features cancel as the machine's. */
#ifndef PD_OVERALL_H
#define PD_OVERALL_H

#include "stats/parameters.h"
#include "stats/summary.h"
#include "stats/verdict.h"

struct pd_overall_data {
    const double *totals; /* by run */
    size_t runs[2];
    double sample_cost; /* or 0 */

    /* Features without a change of their own. Steady ones show a uniform slowdown long before the total does. */
    const struct pd_summary *indicators;
    size_t indicator_count;
};

/* The total must have moved far enough, and it or an indicator significantly so. It must be so in
 * the totals and in their logarithms, or else far more so without a lone slow run. A large rise that is not
 * confirmed is suspect. The margin is unknown (NaN) with one noisy run on a side. */
struct pd_test pd_test_overall(struct pd_overall_data data, const struct pd_parameters *parameters);

/* How many runs a side would confirm the change if it held up, or 0 if `most` would not. */
size_t pd_overall_runs_to_confirm(struct pd_test test, const size_t runs[2], size_t most,
                                  const struct pd_parameters *parameters);

/* The margin that totals with this `margin` would have with `later_runs` runs on each side. */
double pd_overall_margin_with(double margin, const size_t runs[2], size_t later_runs,
                              const struct pd_parameters *parameters);

#endif
