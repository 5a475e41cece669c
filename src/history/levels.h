/* From one series' costs to its levels, its jumps, and the variance of its drift. */
#ifndef PD_HISTORY_LEVELS_H
#define PD_HISTORY_LEVELS_H

#include "history/noise.h"

/* A change that is taken back within so many versions never became the level. */
enum { PD_LONGEST_REVERTED = 3 };

struct pd_level_plan {
    const struct pd_versions *versions;
    const struct pd_history_noise *noise;
    const struct pd_parameters *parameters;
    const double *overalls; /* by version: the size of the run, against which a jump must count */

    /* NULL, or by version: a jump here is expected, so that it needs less evidence than one that had to be searched
     * for. */
    const bool *is_expected;
    double expected_rate; /* the chance of a false jump at each of those; 0 to divide the series' own among them */
    bool judges_newest;
};

/* `false_alarm_rate` is the chance that it may have of any false jump. */
void pd_find_levels(const struct pd_level_plan *plan, struct pd_cost_series *series, double false_alarm_rate);

/* The least change of a cost that counts. */
double pd_least_change(const struct pd_parameters *parameters, double cost, double overall);

#endif
