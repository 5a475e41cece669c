/* How fast the machine was in each run, judged from the functions that carry the program's cost. */
#ifndef PD_SPEED_H
#define PD_SPEED_H

#include "query/figures.h"

/* A function below this share of the run is neither a witness to speed nor tested. */
#define PD_LEAST_SHARE 0.002

struct pd_witness {
    double share;  /* of the run, on average */
    double weight; /* its say in a run's speed */
    double *costs; /* by run, base first */
};

struct pd_speed {
    size_t runs[2];
    double *totals;                        /* by run */
    double *scales;                        /* by run: what its costs are divided by. The base's have a mean of 1 */
    PD_ARRAY(struct pd_witness) witnesses; /* weights add up to 1; none if speed cannot be told or does not matter */
};

/* All scales start at 1. Without `matters` there are no witnesses. */
struct pd_speed pd_speed_new(const struct pd_study *study, size_t metric, bool matters);

/* For counts whose runs have real lengths, where no witness tells the speed: scales that make them follow those
 * lengths. Otherwise a higher sampling rate, or a profiler's overhead, would pass for a slower program. */
void pd_speed_follow_lengths(struct pd_speed *speed, const struct pd_study_metric *lengths);

/* Sets the scales from the witnesses and their present weights. */
void pd_speed_estimate(struct pd_speed *speed);

void pd_speed_release(struct pd_speed *speed);

#endif
