/* Divides a noisy sequence into level stretches and straight slopes, by least squares with a penalty for each break and
 * each slope. Time grows linearly with its length. */
#ifndef PD_SEGMENTS_H
#define PD_SEGMENTS_H

#include "base/array.h"

/* Penalties are in squared standard errors: what a break or a slope must explain. */
struct pd_sequence {
    const double *values;
    const double *weights;   /* one over each value's variance; 0 leaves it out */
    const double *penalties; /* for a break just before each value */
    double slope_penalty;
    size_t count;
};

struct pd_fitted_segment {
    size_t first;
    size_t end;
    size_t range[2]; /* where else it could well start: a 95% interval for `first` */
    double mean;
    double centre; /* the position at which the line has that value */
    double slope;
    double weight; /* one over the variance of the mean */
    double moment; /* one over the variance of the slope; 0 for a level stretch */
};

typedef PD_ARRAY(struct pd_fitted_segment) pd_fitted_segments;

/* They cover the sequence, in order. Some value must have weight. */
pd_fitted_segments pd_fit_segments(struct pd_sequence sequence);

static inline double pd_segment_value(const struct pd_fitted_segment *segment, double position) {
    return segment->mean + segment->slope * (position - segment->centre);
}

static inline double pd_segment_variance(const struct pd_fitted_segment *segment, double position) {
    double distance = position - segment->centre;
    return 1 / segment->weight + (segment->moment > 0 ? distance * distance / segment->moment : 0);
}

#endif
