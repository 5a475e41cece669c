#include "stats/parameters.h"

#include <math.h>
#include <stdint.h>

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

    .self_set_false_alarm_rate = 0.02,
    .subtree_false_alarm_rate = 0.005,
    .most_call_overhead = 0.01,
    .outlier_spreads = 4,

    .least_references = 5,
    .possible_shift = 1.5,
    .clear_shift = 3,

    .overall_least_change = 0.05,
    .overall_false_alarm_rate = 0.01,
    .much_slower = 4.0 / 3,
    .far_slower = 1.5,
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

    .self_set_false_alarm_rate = 0.02,
    .subtree_false_alarm_rate = 0.005,
    .most_call_overhead = 0.01,
    .outlier_spreads = INFINITY,

    .overall_least_change = 0.001,
    .overall_false_alarm_rate = 0.01,
    .much_slower = 4.0 / 3,
    .far_slower = 1.5,
};

void pd_lower_floors(struct pd_parameters *parameters, double share) {
    double *floors[] = {&parameters->least_share, &parameters->least_change, &parameters->overall_least_change,
                        &parameters->most_call_overhead};
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++) {
        *floors[i] = fmin(*floors[i], share);
    }
    /* Keep the default ratio of least_spread to overall_least_change, which is 2 to 5. */
    parameters->least_spread = fmin(parameters->least_spread, 0.4 * share);
}

void pd_adopt_known_noise(struct pd_parameters *parameters, struct pd_known_noise noise) {
    parameters->is_noise_known = true;
    parameters->trusts_lone_runs = noise.can_confirm;
    parameters->known_dispersion = noise.dispersion;
    parameters->least_spread = noise.spread;
    parameters->pair_prior_factor = 1;
    parameters->prior_degrees = parameters->pair_degrees / 2;
    parameters->least_references = noise.doubts_speed ? parameters->least_references : SIZE_MAX;
    parameters->false_alarm_rate = INFINITY;
}

void pd_spend_false_alarms(struct pd_parameters *parameters, double share) {
    parameters->false_alarm_rate *= share;
    parameters->self_set_false_alarm_rate *= share;
    parameters->subtree_false_alarm_rate *= share;
    parameters->overall_false_alarm_rate *= share;
}
