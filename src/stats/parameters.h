/* Every constant of the tests. docs/verdicts.md gives the method, and the rates that these values reach. */
#ifndef PD_PARAMETERS_H
#define PD_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>

struct pd_parameters {
    bool is_exact; /* the same on every run, so that one run a side can confirm a change */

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

    /* The machine's speed. */
    size_t least_references;   /* features; none weighs more than the last of this many */
    double moved_score;        /* in standard errors: a reference beyond it has changed */
    double broad_weight;       /* a change is broad once references of this weight, or this share, have changed */
    double least_group_weight; /* of a group of references that is to set the speed alone */
    double group_width;        /* the factor within which raw changes count as alike */
    double dominant_closeness; /* a dominant feature is steady if its raw change is under this share of the others' */
    double unsteady_score;     /* the speed is doubtful once references of `unsteady_weight` lie beyond this score */
    double unsteady_weight;
    double least_raw_score; /* Welch's t that a verdict against a doubtful speed needs */

    /* The run as a whole. */
    double overall_least_change;
    double overall_false_alarm_rate;
    double least_indicator_share; /* of the run, for a feature that may confirm a change of the total */
};

extern const struct pd_parameters PD_NOISY_PARAMETERS;
extern const struct pd_parameters PD_EXACT_PARAMETERS;

#endif
