/* The tests' constants that depend on the metric or on options. docs/verdicts.md gives the method, and the rates that
 * these values reach. */
#ifndef PD_PARAMETERS_H
#define PD_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>

struct pd_parameters {
    bool is_exact; /* costs are the same in every run, so one run on each side can confirm a change */

    /* See pd_known_noise. */
    bool is_noise_known;
    bool trusts_lone_runs;
    double known_dispersion;

    /* The moderated t-test of one feature. */
    double least_share;        /* the share of the run that a feature, and its change, must reach */
    double least_samples;      /* the samples that a feature needs to be tested, over all runs */
    double least_change;       /* the smallest change that counts, relative to the feature's base cost */
    double false_alarm_rate;   /* for all features together; divided among them by cost (weighted Bonferroni) */
    double prior_degrees;      /* the weight of the typical variance, in degrees of freedom */
    double prior_sample_share; /* the lower limit of the prior variance, as a share of the Poisson variance */
    /* The same limit for the moderated variance. It is below 1 because a periodic timer gives steadier counts than a
     * Poisson process. */
    double least_sample_share;
    double least_spread;      /* the lower limit of a cost's relative standard deviation */
    double drift;             /* the variance that more runs do not average away, as a multiple of one run's */
    double pair_prior_factor; /* multiplies the prior with one run on each side, where no variance can be measured */
    double pair_degrees;

    /* The search for causes tests two kinds of sets of stacks. Each kind divides its rate among its sets by cost. */
    double self_set_false_alarm_rate;
    double subtree_false_alarm_rate;
    double most_call_overhead; /* the share of the run that the calls to all newly split-out functions may add */
    /* A run this many standard deviations above the others of its side counts as the highest of those others. */
    double outlier_spreads;

    /* The machine's speed. */
    size_t least_references; /* at least this many are needed; the largest this many all get the same weight */
    double possible_shift;   /* from this Welch's t on, the sides' speeds may differ by more than noise */
    double clear_shift;      /* from this one on, they clearly differ */

    /* The run as a whole. */
    bool is_paired; /* base and head runs alternated, so the nth run of each had the same conditions */
    double overall_least_change;
    double overall_false_alarm_rate;
    double much_slower;           /* an unconfirmed rise by this ratio is suspect if its interval lies above 0 */
    double far_slower;            /* an unconfirmed rise by this ratio is always suspect */
    double least_indicator_share; /* the share of the run that a feature needs to confirm a change of the total */
};

extern const struct pd_parameters PD_NOISY_PARAMETERS;
extern const struct pd_parameters PD_EXACT_PARAMETERS;

/* Lowers the thresholds that would hide a change of `share` of the run. */
void pd_lower_floors(struct pd_parameters *parameters, double share);

/* For comparisons within a history, where each run is one version's mean, already corrected for the machine's speed.
 * The history supplies the noise and decides which features changed. So the tests here accept any change whose
 * confidence interval excludes 0. */
struct pd_known_noise {
    double dispersion;
    double spread;
    double overall_spread;
    bool can_confirm;
    bool doubts_speed; /* estimate the machine's speed again, to check the history's estimate */
};

void pd_adopt_known_noise(struct pd_parameters *parameters, struct pd_known_noise noise);

/* Whether there are enough runs to tell a change from noise. */
static inline bool pd_can_confirm(const struct pd_parameters *parameters, size_t base_runs, size_t head_runs) {
    return parameters->is_exact || parameters->trusts_lone_runs || (base_runs > 1 && head_runs > 1);
}

/* Multiplies the false alarm rates by `share`. Use it when data is tested several times as it grows, so that all those
 * tests together keep the rates of a single test. */
void pd_spend_false_alarms(struct pd_parameters *parameters, double share);

#endif
