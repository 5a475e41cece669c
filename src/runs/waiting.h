/* A change that a profile of CPU time or instructions cannot show: the recorded program waits more, or less. */
#ifndef PD_WAITING_H
#define PD_WAITING_H

#include "runs/inputs.h"

void pd_check_waiting(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings);

#endif
