/* Warns if one profiler recorded the runs with different settings. Another clock or way of unwinding changes the
 * profile even if the program is the same. */
#ifndef PD_RUNS_SETTINGS_H
#define PD_RUNS_SETTINGS_H

#include "runs/inputs.h"

void pd_check_settings(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings);

#endif
