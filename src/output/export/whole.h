/* Costs for formats that hold only whole numbers. `unit` is the cost that a value of 1 stands for in the format. */
#ifndef PD_WHOLE_H
#define PD_WHOLE_H

#include "base/error.h"
#include "model/profile.h"

/* Fails if the sum of any metric's self costs could overflow a signed 64-bit number. */
PD_MUST_CHECK bool pd_check_whole_range(const struct pd_profile *profile, const char *format, struct pd_error *error);

/* Whether pd_whole_costs would have to round any cost. */
bool pd_has_fractions(const struct pd_metric *metric, double unit);

/* The rounded costs, by sample. Remainders are carried, so that each function's self cost and the overall total change
 * by less than one unit. The caller frees the array. */
int64_t *pd_whole_costs(const struct pd_profile *profile, pd_id metric, double unit);

#endif
