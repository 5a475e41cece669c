/* Each run's scale, from reference features: the weighted interquartile mean of their costs over their usual shares. */
#ifndef PD_SCALES_H
#define PD_SCALES_H

#include "base/array.h"
#include "stats/parameters.h"
#include "stats/summary.h"

struct pd_reference {
    uint32_t feature;
    double share;  /* of the run, on average */
    double weight; /* its say in a run's scale */
};

typedef PD_ARRAY(struct pd_reference) pd_references;

/* The features that carry the program's cost, with weights that add up to 1; none if there are too few. Weights are
 * capped, so that no few features can pass their change off as the machine's. The caller releases them. */
pd_references pd_find_references(const struct pd_matrix sides[2], const struct pd_parameters *parameters);

/* The same for references that have their shares. Takes them over. */
pd_references pd_weigh_references(pd_references references, const struct pd_parameters *parameters);

/* By run, with a mean of 1 over the base. Where the references cannot tell some run's scale, the totals stand in. The
 * caller frees the array. */
double *pd_estimate_scales(const struct pd_matrix sides[2], const pd_references *references);

/* Head over base, by the same weights and mean, for features with these costs in a run of this `total`. 0 if too few.
 */
double pd_typical_ratio(double (*costs)[2], size_t count, double total, const struct pd_parameters *parameters);

struct pd_weighted_value {
    double value;
    double weight;
};

/* The weights add up to 1. It sorts the values. */
double pd_weighted_median(struct pd_weighted_value *values, size_t count);

/* Divides all by the base's mean. */
void pd_normalise_scales(double *scales, const size_t runs[2]);

#endif
