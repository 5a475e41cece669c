/* Fits one series: finds its levels (its costs without the noise), its jumps, and the variance of its drift. */
#ifndef PD_HISTORY_LEVELS_H
#define PD_HISTORY_LEVELS_H

#include "history/noise.h"

/* A change that is undone within this many versions counts as reverted, and does not alter the level. */
enum { PD_LONGEST_REVERTED = 3 };

struct pd_level_plan {
    const struct pd_versions *versions;
    const struct pd_history_noise *noise;
    const struct pd_parameters *parameters;
    const double *overalls; /* by version: the cost of the whole run, which sets the smallest jump that counts */

    /* By version: whether a jump is expected there. Such a jump needs less evidence than one that was found by
     * searching all versions. May be NULL. */
    const bool *is_expected;
    double expected_rate; /* the false alarm rate at each expected version; 0 divides the series' rate among them */
    bool judges_newest;
};

/* `false_alarm_rate` is the accepted probability of finding any false jump in this series. */
void pd_find_levels(const struct pd_level_plan *plan, struct pd_cost_series *series, double false_alarm_rate);

/* The smallest change in `cost` that counts, in a run whose whole cost is `overall`. */
double pd_least_change(const struct pd_parameters *parameters, double cost, double overall);

#endif
