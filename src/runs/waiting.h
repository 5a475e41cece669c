/* Warns if the head spends much more or less time blocked than the base. A profile of CPU time or instructions cannot
 * show that. */
#ifndef PD_WAITING_H
#define PD_WAITING_H

#include "runs/inputs.h"

void pd_check_waiting(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings);

#endif
