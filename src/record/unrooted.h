/* Measures how much of a profile's cost is on stacks that lack their callers. */
#ifndef PD_UNROOTED_H
#define PD_UNROOTED_H

#include "model/profile.h"

/* The cost of a native program's stacks that do not reach the start of their thread. */
double pd_unrooted_cost(const struct pd_profile *profile, const struct pd_metric *metric);

/* The cost of stacks in which the unwinder found no caller at all. */
double pd_callerless_cost(const struct pd_profile *profile, const struct pd_metric *metric);

#endif
