/* How slow each version's machine was, as most of its functions show. */
#ifndef PD_HISTORY_SPEEDS_H
#define PD_HISTORY_SPEEDS_H

#include "history/series.h"

/* Sets `scales` and `has_speeds`. The table is of the whole runs, as measured. */
void pd_find_speeds(struct pd_versions *versions, const struct pd_series_table *table,
                    const struct pd_parameters *parameters);

/* Multiplies the scales by these factors, which are by version and are changed, and divides the table to match. */
void pd_correct_scales(struct pd_versions *versions, struct pd_series_table *table, double *factors);

/* After some series have ceased to be references. It divides the table by the correction. */
void pd_track_speeds_again(struct pd_versions *versions, struct pd_series_table *table,
                           const struct pd_parameters *parameters);

/* A function that creeps pulls the first scales along a little. This estimates them again, against the levels that the
 * table has been given, and divides the table by the correction. */
void pd_refine_speeds(struct pd_versions *versions, struct pd_series_table *table,
                      const struct pd_parameters *parameters);

/* How much the scales vary from version to version, relatively, but for a few large changes. */
double pd_typical_speed_spread(const struct pd_versions *versions);

/* The logarithm of the newest version's scale over that of these versions, and its standard error by chance. */
double pd_newest_speed_shift(const struct pd_versions *versions, pd_ids level, double *error);

/* When most of a program changes, the scales follow it, and the rest seems to jump the other way. This finds such
 * versions, where the machines are steady enough to tell, and lets that rest set the scale. The table has been divided
 * by the scales, and has its jumps. Returns whether the scales, and with them the table's costs, changed. */
bool pd_follow_steady_series(struct pd_versions *versions, struct pd_series_table *table,
                             const struct pd_parameters *parameters);

#endif
