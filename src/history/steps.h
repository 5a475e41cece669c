/* Groups the jumps of single series into steps, and finds each step's causes. */
#ifndef PD_STEPS_H
#define PD_STEPS_H

#include "history/history.h"

/* Puts each jump of these series into the nearest step that lies in its range, or into a new one. */
void pd_gather_jumps(pd_steps *steps, struct pd_series_table *table, size_t first_series, size_t end_series);

/* Adds steps that have no jumps: wherever an exact cost changed by `least_share` of the run, and at the newest version
 * if a gate judges it. */
void pd_add_other_steps(pd_steps *steps, const struct pd_history *history, const struct pd_history_plan *plan);

/* Checks the scales against the causes of the steps that involve many functions. Returns a correction factor for each
 * version, or NULL if none is needed. The caller frees the array. */
double *pd_find_speed_errors(const pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan);

/* Finds the causes of each step, and moves the steps that prove real into the history. */
PD_MUST_CHECK bool pd_explain_steps(pd_steps *steps, struct pd_history *history, const struct pd_history_plan *plan,
                                    struct pd_error *error);

void pd_step_release(struct pd_step *step);

#endif
