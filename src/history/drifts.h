/* Finds drifts: functions whose cost rose gradually, apart from any steps. */
#ifndef PD_DRIFTS_H
#define PD_DRIFTS_H

#include "history/history.h"

/* Call this after the history's steps have been found. */
PD_MUST_CHECK bool pd_find_drifts(struct pd_history *history, const struct pd_history_plan *plan,
                                  struct pd_error *error);

#endif
