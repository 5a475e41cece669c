/* Estimates each version's scale: how slow its machine was, judging by the majority of its functions. */
#ifndef PD_HISTORY_SPEEDS_H
#define PD_HISTORY_SPEEDS_H

#include "history/series.h"

/* Sets `scales` and `has_speeds`. `table` must hold the unfiltered runs, not yet divided by any scales. */
void pd_find_speeds(struct pd_versions *versions, const struct pd_series_table *table,
                    const struct pd_parameters *parameters);

/* Multiplies each version's scale by its factor, and divides the table to match. It first normalises `factors` in place
 * to a geometric mean of 1. */
void pd_correct_scales(struct pd_versions *versions, struct pd_series_table *table, double *factors);

/* Estimates the scales again after some series were dropped as references, and divides the table by the correction. */
void pd_track_speeds_again(struct pd_versions *versions, struct pd_series_table *table,
                           const struct pd_parameters *parameters);

/* A drifting function biases the first estimate of the scales a little. This estimates them again from the table's
 * fitted levels, and divides the table by the correction. */
void pd_refine_speeds(struct pd_versions *versions, struct pd_series_table *table,
                      const struct pd_parameters *parameters);

/* The relative standard deviation of the scales from version to version, ignoring a few large changes. */
double pd_typical_speed_spread(const struct pd_versions *versions);

/* The logarithm of the ratio of the newest version's scale to the mean scale of the versions in `level`. Sets `error`
 * to its standard error. */
double pd_newest_speed_shift(const struct pd_versions *versions, pd_ids level, double *error);

/* When most of a program changes, the scales follow the change, and the unchanged functions seem to jump the other way.
 * This finds such versions, if the machines are steady enough to tell, and takes the scale from the unchanged
 * functions. `table` must be divided by the scales and have its jumps. Returns whether the scales and the table's costs
 * changed. */
bool pd_follow_steady_series(struct pd_versions *versions, struct pd_series_table *table,
                             const struct pd_parameters *parameters);

#endif
