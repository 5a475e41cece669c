/* How fast the machine was in each run. Free the `scales` of each result. */
#ifndef PD_SPEED_H
#define PD_SPEED_H

#include "stats/moderated_t.h"

/* Makes scales proportional to `values`, which gives for each run the counts per unit of real cost. If `values` is
 * NULL, all scales are 1. */
struct pd_speed pd_speed_assume(const double *values, const size_t runs[2]);

/* Replaces an assumed speed by an estimate from the self costs, unless there are too few reference features. The runs'
 * totals must all be above 0. */
void pd_speed_estimate(struct pd_speed *speed, const struct pd_matrix sides[2], const struct pd_parameters *parameters);

/* Multiplies all of the head's scales by one number, so that their mean becomes `factor`. */
void pd_speed_set_factor(struct pd_speed *speed, double factor, const size_t runs[2]);

#endif
