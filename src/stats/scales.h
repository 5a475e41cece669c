/* Estimates each run's scale: how slow the machine was in that run. Each reference feature's cost is divided by its
 * average share of a run, and the scale is the weighted interquartile mean of the results. */
#ifndef PD_SCALES_H
#define PD_SCALES_H

#include "base/array.h"
#include "stats/parameters.h"
#include "stats/summary.h"

struct pd_reference {
    uint32_t feature;
    double share;  /* of the run, on average */
    double weight; /* in the estimate of a run's scale */
};

typedef PD_ARRAY(struct pd_reference) pd_references;

/* Chooses the features that are large enough to be references, or none if there are too few. The weights add up to 1.
 * They are capped, so that a change in a few large features is not mistaken for the machine's. The caller releases the
 * array. */
pd_references pd_find_references(const struct pd_matrix sides[2], const struct pd_parameters *parameters);

/* Sets the weights in the same way, for references whose shares are set. Takes ownership of the array and returns
 * it. */
pd_references pd_weigh_references(pd_references references, const struct pd_parameters *parameters);

/* Returns the scales by run, with a mean of 1 over the base. If the references give any run a scale of 0, all scales
 * come from the runs' totals instead. The caller frees the array. */
double *pd_estimate_scales(const struct pd_matrix sides[2], const pd_references *references);

/* The typical ratio of head cost to base cost, by the same weighted interquartile mean. `costs` is by feature and then
 * by side, and `total` is the cost of a whole run. Returns 0 if too few features are large enough. */
double pd_typical_ratio(double (*costs)[2], size_t count, double total, const struct pd_parameters *parameters);

struct pd_weighted_value {
    double value;
    double weight;
};

/* The weights must add up to 1. Sorts `values`. */
double pd_weighted_median(struct pd_weighted_value *values, size_t count);

/* Divides all scales by the mean of the base's scales. */
void pd_normalise_scales(double *scales, const size_t runs[2]);

#endif
