/* From the jumps of single series to steps with causes. */
#ifndef PD_STEPS_H
#define PD_STEPS_H

#include "history/history.h"

/* Puts each jump of these series into the nearest step that lies in its range, or into a new one. */
void pd_gather_jumps(pd_steps *steps, struct pd_series_table *table, size_t first_series, size_t end_series);

/* Adds a step, without jumps, wherever an exact cost changed at all notably, and for a gate at the newest version. */
void pd_add_other_steps(pd_steps *steps, const struct pd_history *history, const struct pd_history_plan *plan);

/* By version: what its scale should be multiplied by, as the large steps' causes show; or NULL if all are right. The
 * caller frees the array. */
double *pd_find_speed_errors(const pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan);

/* Finds the causes of each, and moves those that have any into the history. */
PD_MUST_CHECK bool pd_explain_steps(pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan,
                                    struct pd_error *error);

void pd_step_release(struct pd_step *step);

#endif
