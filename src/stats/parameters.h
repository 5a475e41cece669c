/* The tests' constants that depend on the metric or on options. docs/verdicts.md gives the method, and the rates that
 * these values reach. */
#ifndef PD_PARAMETERS_H
#define PD_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>

struct pd_parameters {
    bool is_exact; /* the same on every run, so that one run a side can confirm a change */

    /* See pd_known_noise. */
    bool is_noise_known;
    bool trusts_lone_runs;
    double known_dispersion;

    /* The moderated t-test of one feature. */
    double least_share;        /* of the run: what a feature must hold to be tested, and its change to count */
    double least_samples;      /* in all runs together, for a test */
    double least_change;       /* of the feature's own base */
    double false_alarm_rate;   /* of all features together, shared out by cost (weighted Bonferroni) */
    double prior_degrees;      /* how many runs the typical variance counts for */
    double prior_sample_share; /* the prior's floor, as a share of Poisson's variance */
    double
        least_sample_share;   /* the same for the moderated variance: a periodic timer counts more evenly than chance */
    double least_spread;      /* no cost is believed to be steadier than this, relatively */
    double drift;             /* the variance, in runs' worth, that more runs do not average away */
    double pair_prior_factor; /* for one run against one, which show no variance of their own */
    double pair_degrees;

    /* The sets of stacks among which causes are sought. Each kind shares its rate out by cost. */
    double self_set_false_alarm_rate;
    double subtree_false_alarm_rate;
    double most_call_overhead; /* of the run: what the calls of all functions that were split out may add */
    double
        outlier_spreads; /* a run this many standard deviations above its side's others counts as the highest of them */

    /* The machine's speed. */
    size_t least_references; /* features; none weighs more than the last of this many */
    double possible_shift;   /* Welch's t from which the sides' speeds may differ by more than the runs' */
    double clear_shift;      /* and from which they do */

    /* The run as a whole. */
    bool is_paired; /* the sides' runs took turns, so the nth of each met the same machine */
    double overall_least_change;
    double overall_false_alarm_rate;
    double much_slower; /* the ratio from which an unconfirmed rise is suspect, if its interval lies above 0 */
    double far_slower;  /* and from which it is in any case */
    double least_indicator_share; /* of the run, for a feature that may confirm a change of the total */
};

extern const struct pd_parameters PD_NOISY_PARAMETERS;
extern const struct pd_parameters PD_EXACT_PARAMETERS;

/* Lowers the floors that would hide a change of `share` of the run. */
void pd_lower_floors(struct pd_parameters *parameters, double share);

/* For runs that each stand for a version of a longer history, and are at one speed. That history has shown their noise,
 * and will decide which features changed, so their own tests pass whatever has an interval without 0. */
struct pd_known_noise {
    double dispersion;
    double spread;
    double overall_spread;
    bool can_confirm;
    bool doubts_speed; /* it is estimated as usual, to see whether the history got it right */
};

void pd_adopt_known_noise(struct pd_parameters *parameters, struct pd_known_noise noise);

/* Whether so many runs can tell change from noise. */
static inline bool pd_can_confirm(const struct pd_parameters *parameters, size_t base_runs, size_t head_runs) {
    return parameters->is_exact || parameters->trusts_lone_runs || (base_runs > 1 && head_runs > 1);
}

/* For one of several looks at growing data, which together must keep the rates of one. */
void pd_spend_false_alarms(struct pd_parameters *parameters, double share);

#endif
