/* How fast the machine was in each run. Free the `scales` of each result. */
#ifndef PD_SPEED_H
#define PD_SPEED_H

#include "stats/moderated_t.h"

/* From self costs, in runs whose totals are all above 0. False, with nothing to free, if too few features tell it. */
bool pd_speed_estimate(struct pd_speed *speed, const struct pd_matrix sides[2], const struct pd_parameters *parameters);

/* Scales in proportion to `values`, which is by run; all 1 for NULL. */
struct pd_speed pd_speed_assume(const double *values, const size_t runs[2]);

#endif
