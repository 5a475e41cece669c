/* How much a cost varies from version to version when nothing changed. Runs show a part of that. The rest comes with
 * each build and its machine, and shows only between neighbouring versions. */
#ifndef PD_HISTORY_NOISE_H
#define PD_HISTORY_NOISE_H

#include "history/series.h"

/* What the functions have in common. */
struct pd_history_noise {
    double dispersion;   /* a single run's variance, per unit of cost */
    double build_spread; /* relative */
    double runs;         /* in a typical version */
    double least_cost;   /* below which noise no longer shrinks with the cost */
};

/* Also sets each series' own noise. `build_spread` is 0 unless it is known. */
struct pd_history_noise pd_fit_history_noise(const struct pd_versions *versions, struct pd_series_table *table,
                                             const struct pd_parameters *parameters, double build_spread);

/* For one more series, whose runs show nothing. */
void pd_fit_series_noise(const struct pd_versions *versions, const struct pd_history_noise *noise,
                         struct pd_cost_series *series);

/* Costs on a scale on which noise is the same for large and small ones: roots for few samples, logarithms for many. */
struct pd_even_scale {
    double dispersion;
    double spread;
};

struct pd_even_scale pd_even_scale_of(const struct pd_history_noise *noise, const struct pd_cost_series *series);
double pd_to_even_scale(struct pd_even_scale scale, double cost);
double pd_from_even_scale(struct pd_even_scale scale, double value);

/* The cost that one unit of that scale stands for, near this cost. */
double pd_even_unit(struct pd_even_scale scale, double cost);

/* By version: the costs on that scale, and one over their variances there. */
void pd_even_out(const struct pd_versions *versions, const struct pd_history_noise *noise,
                 const struct pd_cost_series *series, double *values, double *weights);

#endif
