/* Recordings by one profiler with different clocks or unwinding differ even if the program does not. */
#ifndef PD_RUNS_SETTINGS_H
#define PD_RUNS_SETTINGS_H

#include "runs/inputs.h"

void pd_check_settings(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings);

#endif
