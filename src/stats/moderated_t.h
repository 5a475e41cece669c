/* The test of one feature: Student's t on costs at equal speed, with the feature's variance drawn towards what is
 * typical for its size, since a few runs say little about it. */
#ifndef PD_MODERATED_T_H
#define PD_MODERATED_T_H

#include "stats/parameters.h"
#include "stats/summary.h"
#include "stats/verdict.h"

/* How fast the machine was in each run. stats/speed.h finds it. */
struct pd_speed {
    double *scales;    /* by run: what its costs are divided by. The base's have a mean of 1 */
    double factor;     /* the head's mean scale: the common factor */
    double rate;       /* how many more counts the head gets for the same real cost */
    double shift;      /* how far the factor lies from that rate: the magnitude of Welch's t for the runs' scales */
    bool is_estimated; /* from the features; else the scales were assumed */
};

/* What all features of two matrices show of their noise. It borrows its first three fields. */
struct pd_noise {
    const struct pd_matrix *sides;
    const struct pd_speed *speed;
    const struct pd_parameters *parameters;
    bool can_confirm;   /* exact counts, or at least two runs on each side */
    bool is_for_causes; /* which gate a build, and so need more of a raw change */
    double sample_cost; /* the larger of the sides' */
    double base_total;  /* at equal speed, as is the next */
    double mean_total;
    double dispersion;       /* the variance of a typical feature, per unit of cost */
    double tested_share;     /* of the run, in the features that are large enough for a test */
    double false_alarm_rate; /* of those together */
    double degrees;
    double critical_t; /* of a 95% interval */
};

struct pd_noise pd_noise_fit(const struct pd_matrix sides[2], const struct pd_speed *speed,
                             const struct pd_parameters *parameters);

struct pd_test pd_test_feature(const struct pd_noise *noise, size_t feature);

/* For any other costs, such as several features added up. `costs` is by run. */
struct pd_test pd_test_costs(const struct pd_noise *noise, const double *costs);

/* The same, but one run far above its side's others counts as the highest of them, so that a burst neither makes nor
 * hides a change. It also gives the summary at equal speed. */
struct pd_test pd_test_winsorised(const struct pd_noise *noise, const double *costs, struct pd_summary *summary);

/* Much quicker than that test, and false only if it would find nothing. */
bool pd_may_have_changed(const struct pd_noise *noise, const double *costs);

#endif
