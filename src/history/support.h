/* Which of a comparison's findings belong to a step. The versions that it compares also hold noise, drifts, and changes
 * that were taken back. */
#ifndef PD_SUPPORT_H
#define PD_SUPPORT_H

#include "history/history.h"

/* Drops the causes and verdicts that the step's jumps do not bear out, and fills in `causes`. `id` is what those jumps
 * call the step. Returns whether anything is left to tell. */
bool pd_keep_supported(struct pd_step *step, pd_id id, const struct pd_history *history);

#endif
