/* How fast the machine was in each run. Free the `scales` of each result. */
#ifndef PD_SPEED_H
#define PD_SPEED_H

#include "stats/moderated_t.h"

/* Scales in proportion to `values`, which is by run: the counts that a unit of real cost gives. All 1 for NULL. */
struct pd_speed pd_speed_assume(const double *values, const size_t runs[2]);

/* Replaces an assumed speed by the one that self costs show, unless too few features tell it. The runs' totals must all
 * be above 0. */
void pd_speed_estimate(struct pd_speed *speed, const struct pd_matrix sides[2], const struct pd_parameters *parameters);

/* Scales all of the head's runs alike. */
void pd_speed_set_factor(struct pd_speed *speed, double factor, const size_t runs[2]);

#endif
