/* From a run's real length to costs in time. */
#ifndef PD_CALIBRATE_H
#define PD_CALIBRATE_H

#include "model/profile.h"

/* If the run's length is known, adds the metric `time`: that length, shared out like the default metric's costs. */
void pd_calibrate(struct pd_profile *run);

#endif
