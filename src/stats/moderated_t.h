/* Tests one feature with a moderated t-test. Costs are first corrected for the machine's speed. A few runs give a poor
 * estimate of a feature's variance, so it is shrunk towards the typical variance of features of that size. */
#ifndef PD_MODERATED_T_H
#define PD_MODERATED_T_H

#include "stats/parameters.h"
#include "stats/summary.h"
#include "stats/verdict.h"

/* How fast the machine was in each run. stats/speed.h finds it. */
struct pd_speed {
    double *scales;    /* by run: what its costs are divided by. The base's have a mean of 1 */
    double factor;     /* the head's mean scale: the common factor */
    double rate;       /* head over base: the counts that the same real cost gives */
    double shift;      /* the absolute value of Welch's t for the difference between `factor` and `rate` */
    bool is_estimated; /* the scales were estimated from the features, not assumed */
};

/* The noise model, fitted to all features of two matrices. It does not own its first three fields. */
struct pd_noise {
    const struct pd_matrix *sides;
    const struct pd_speed *speed;
    const struct pd_parameters *parameters;
    bool can_confirm;   /* exact counts, or at least two runs on each side */
    bool is_for_causes; /* causes can fail a build, so the change must show more clearly in the raw costs */
    double sample_cost; /* the larger of the sides' */
    double base_total;  /* this and `mean_total` are corrected for the machine's speed */
    double mean_total;
    double dispersion;       /* the variance of a typical feature, per unit of cost */
    double tested_share;     /* the share of the run in features that are large enough to test */
    double false_alarm_rate; /* for all tested features together */
    double degrees;
    double critical_t; /* of a 95% interval */
};

struct pd_noise pd_noise_fit(const struct pd_matrix sides[2], const struct pd_speed *speed,
                             const struct pd_parameters *parameters);

struct pd_test pd_test_feature(const struct pd_noise *noise, size_t feature);

/* Tests costs that are not a feature of the matrix, such as a sum of several features. `costs` is by run. */
struct pd_test pd_test_costs(const struct pd_noise *noise, const double *costs);

/* Like pd_test_costs, but a single run far above the others of its side counts as the highest of those others. A burst
 * of load then neither makes nor hides a change. Sets `summary`, corrected for the machine's speed. */
struct pd_test pd_test_winsorised(const struct pd_noise *noise, const double *costs, struct pd_summary *summary);

/* A quick filter for pd_test_winsorised. Returns false only if that test would find nothing. */
bool pd_may_have_changed(const struct pd_noise *noise, const double *costs);

#endif
