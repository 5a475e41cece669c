/* Calibration: converts a run's costs to time, using how long the run really took. */
#ifndef PD_CALIBRATE_H
#define PD_CALIBRATE_H

#include "model/profile.h"

/* If the run's length is known, adds the metric `time`. It divides that length among the stacks, in proportion to their
 * cost in the default metric. */
void pd_calibrate(struct pd_profile *run);

#endif
