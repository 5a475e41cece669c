/* How much a cost varies from version to version when nothing changed. One part shows between the runs of a version.
 * The rest comes from the build and its machine, and shows only between neighbouring versions. */
#ifndef PD_HISTORY_NOISE_H
#define PD_HISTORY_NOISE_H

#include "history/series.h"

/* The noise that all functions have in common. */
struct pd_history_noise {
    double dispersion;   /* a single run's variance, per unit of cost */
    double build_spread; /* the relative standard deviation between builds */
    double runs;         /* in a typical version */
    double least_cost;   /* below this cost, noise no longer shrinks with the cost */
};

/* Also sets each series' own noise. Pass 0 for `build_spread` to have it estimated. */
struct pd_history_noise pd_fit_history_noise(const struct pd_versions *versions, struct pd_series_table *table,
                                             const struct pd_parameters *parameters, double build_spread);

/* Fits one series' `noise.factor` and `noise.degrees` to the differences between neighbouring versions. */
void pd_fit_series_noise(const struct pd_versions *versions, const struct pd_history_noise *noise,
                         struct pd_cost_series *series);

/* The even scale is a variance-stabilising transform: on it, large and small costs have the same noise. It behaves like
 * a square root for few samples, and like a logarithm for many. */
struct pd_even_scale {
    double dispersion;
    double spread;
};

struct pd_even_scale pd_even_scale_of(const struct pd_history_noise *noise, const struct pd_cost_series *series);
double pd_to_even_scale(struct pd_even_scale scale, double cost);
double pd_from_even_scale(struct pd_even_scale scale, double value);

/* The change in cost that equals one unit of the even scale, near `cost`. */
double pd_even_unit(struct pd_even_scale scale, double cost);

/* Fills `values` with each version's cost on the even scale, and `weights` with one over its variance there. */
void pd_even_out(const struct pd_versions *versions, const struct pd_history_noise *noise,
                 const struct pd_cost_series *series, double *values, double *weights);

#endif
