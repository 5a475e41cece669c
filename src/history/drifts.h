/* The functions whose cost rose outside all steps. */
#ifndef PD_DRIFTS_H
#define PD_DRIFTS_H

#include "history/history.h"

/* The history has its steps. */
PD_MUST_CHECK bool pd_find_drifts(struct pd_history *history, const struct pd_history_plan *plan,
                                  struct pd_error *error);

#endif
