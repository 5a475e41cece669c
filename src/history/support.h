/* Decides which of a comparison's findings belong to a step. The compared versions also differ by noise, drifts and
 * reverted changes. */
#ifndef PD_SUPPORT_H
#define PD_SUPPORT_H

#include "history/history.h"

/* Drops the causes and verdicts that the step's jumps do not support, and fills in `step->causes`. `id` is the value of
 * `step` in those jumps. Returns whether anything is left to report. */
bool pd_keep_supported(struct pd_step *step, pd_id id, const struct pd_history *history);

#endif
