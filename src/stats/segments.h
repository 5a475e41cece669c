/* Splits a noisy sequence into flat and sloping segments, by least squares with a penalty for each break and each
 * slope. It takes time linear in the length of the sequence. */
#ifndef PD_SEGMENTS_H
#define PD_SEGMENTS_H

#include "base/array.h"

/* A penalty is the reduction in weighted squared error that a break or a slope must achieve. */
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
    size_t range[2]; /* a 95% confidence interval for `first` */
    double mean;
    double centre; /* the position at which the line equals `mean` */
    double slope;
    double weight; /* one over the variance of the mean */
    double moment; /* one over the variance of the slope; 0 for a flat segment */
};

typedef PD_ARRAY(struct pd_fitted_segment) pd_fitted_segments;

/* Returns segments that cover the sequence, in order. At least one weight must be above 0. */
pd_fitted_segments pd_fit_segments(struct pd_sequence sequence);

static inline double pd_segment_value(const struct pd_fitted_segment *segment, double position) {
    return segment->mean + segment->slope * (position - segment->centre);
}

static inline double pd_segment_variance(const struct pd_fitted_segment *segment, double position) {
    double distance = position - segment->centre;
    return 1 / segment->weight + (segment->moment > 0 ? distance * distance / segment->moment : 0);
}

#endif
