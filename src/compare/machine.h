/* The machine's part in a comparison. It belongs to the whole runs, whatever a query picks out of them. */
#ifndef PD_MACHINE_H
#define PD_MACHINE_H

#include "query/run_costs.h"
#include "stats/moderated_t.h"

/* A calibrated metric is tested on the counts underneath, and the results are turned back into its unit. */
struct pd_machine {
    struct pd_speed speed; /* in the metric that is tested */
    double unit_per_count;
    double common_factor; /* by which everything moved together, in the metric that is shown */
    bool is_left_in;      /* changes are simply raw */
};

/* Free `speed.scales`. */
struct pd_machine pd_find_machine(const struct pd_study *whole, size_t metric);

/* For the tests of rows. */
const struct pd_parameters *pd_parameters_for(const struct pd_study *study, size_t metric);

#endif
