#include "stats/parameters.h"

const struct pd_parameters PD_NOISY_PARAMETERS = {
    .least_share = 0.002,
    .least_samples = 10,
    .least_change = 0.03,
    .false_alarm_rate = 0.03,
    .prior_degrees = 4,
    .prior_sample_share = 0.5,
    .least_sample_share = 0.25,
    .least_spread = 0.02,
    .drift = 0.05,
    .pair_prior_factor = 3,
    .pair_degrees = 20,

    .least_references = 5,
    .moved_score = 3,
    .broad_weight = 0.2,
    .least_group_weight = 0.1,
    .group_width = 1.25,
    .dominant_closeness = 1.0 / 3,
    .unsteady_score = 2,
    .unsteady_weight = 0.3,
    .least_raw_score = 2,

    .overall_least_change = 0.05,
    .overall_false_alarm_rate = 0.01,
    .least_indicator_share = 0.02,
};

/* With no prior and no floors, the tests are plain t-tests, which matter only where repeats disagree. */
const struct pd_parameters PD_EXACT_PARAMETERS = {
    .is_exact = true,
    .least_share = 0.001,
    .least_change = 0.01,
    .false_alarm_rate = 0.03,
    .drift = 0.05,
    .pair_degrees = 20,

    .overall_least_change = 0.001,
    .overall_false_alarm_rate = 0.01,
};
