/* The change in the machine's speed between the runs. It is estimated from the whole runs, whatever the query filters
 * out. */
#ifndef PD_MACHINE_H
#define PD_MACHINE_H

#include "query/run_costs.h"
#include "stats/moderated_t.h"

/* A calibrated metric, such as time, is tested on the counts behind it. The results are then converted to its unit. */
struct pd_machine {
    struct pd_speed speed; /* in the metric that is tested */
    double unit_per_count;
    double common_factor; /* by which everything moved together, in the metric that is shown */
    bool is_left_in;      /* changes are not corrected for the speed */
};

/* A first estimate, which the search for causes improves. Free its `scales`. */
struct pd_speed pd_find_speed(const struct pd_study *whole, size_t metric, const struct pd_parameters *parameters);

/* Fills in all but the speed. */
void pd_find_units(struct pd_machine *machine, const struct pd_study *whole, size_t metric, bool is_exact);

#endif
