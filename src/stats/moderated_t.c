#include "stats/moderated_t.h"

#include <math.h>

#include "base/array.h"
#include "stats/student.h"

/* A change whose 95% confidence interval includes 0 is never significant, whatever false alarm rate is allowed. */
static const double INTERVAL_RATE = 0.05;

static bool has_samples(const struct pd_noise *noise, const struct pd_summary *summary) {
    double cost = summary->size * (summary->runs[PD_BASE] + summary->runs[PD_HEAD]);
    return cost > 0 && pd_reaches(cost, noise->parameters->least_samples * noise->sample_cost);
}

static bool is_tested(const struct pd_noise *noise, const struct pd_summary *summary) {
    if (noise->parameters->is_exact) {
        double larger = fmax(summary->sizes[PD_BASE], summary->sizes[PD_HEAD]);
        return larger > 0 && larger >= noise->parameters->least_share * noise->base_total;
    }
    return summary->size >= noise->parameters->least_share * noise->mean_total && has_samples(noise, summary);
}

/* A feature whose raw costs add up to less than this is too small to test. Most are, so this saves summarising them. */
static double least_magnitude(const struct pd_noise *noise) {
    double least_scale = INFINITY;
    for (size_t run = 0; run < noise->sides[PD_BASE].run_count + noise->sides[PD_HEAD].run_count; run++) {
        least_scale = fmin(least_scale, noise->speed->scales[run]);
    }
    double runs = fmin((double)noise->sides[PD_BASE].run_count, (double)noise->sides[PD_HEAD].run_count);
    return noise->parameters->least_share * fmin(noise->base_total, noise->mean_total) * least_scale * runs / 2;
}

static void fit_dispersion(struct pd_noise *noise) {
    pd_doubles dispersions = {0};
    double least = least_magnitude(noise);
    for (size_t feature = 0; feature < noise->sides->feature_count; feature++) {
        if (noise->sides[PD_BASE].features[feature].magnitude + noise->sides[PD_HEAD].features[feature].magnitude <
            least) {
            continue;
        }
        struct pd_summary summary = pd_summarise_feature(noise->sides, feature, noise->speed->scales);
        if (is_tested(noise, &summary)) {
            /* With one run on each side, their difference stands in for the noise, since most features did not
             * change. */
            double degrees = pd_summary_degrees(&summary);
            double variance = degrees > 0 ? pd_summary_variance(&summary) : pow(summary.change, 2) / 2;
            PD_PUSH(dispersions, variance / summary.size / pd_median_of_variance(fmax(degrees, 1)));
            noise->tested_share += summary.size / noise->mean_total;
        }
    }
    noise->dispersion =
        noise->parameters->is_noise_known ? noise->parameters->known_dispersion : pd_median(&dispersions);
    PD_RELEASE(dispersions);
}

struct pd_noise pd_noise_fit(const struct pd_matrix sides[2], const struct pd_speed *speed,
                             const struct pd_parameters *parameters) {
    struct pd_summary totals = pd_summarise_totals(sides, speed->scales);
    double degrees = pd_summary_degrees(&totals);
    struct pd_noise noise = {
        .sides = sides,
        .speed = speed,
        .parameters = parameters,
        .can_confirm = pd_can_confirm(parameters, sides[PD_BASE].run_count, sides[PD_HEAD].run_count),
        .sample_cost = fmax(sides[PD_BASE].sample_cost, sides[PD_HEAD].sample_cost),
        .base_total = totals.means[PD_BASE],
        .mean_total = totals.size,
        .false_alarm_rate = parameters->false_alarm_rate,
        .degrees = degrees > 0 ? degrees + parameters->prior_degrees : parameters->pair_degrees,
    };
    noise.critical_t = pd_student_critical(INTERVAL_RATE, noise.degrees);
    fit_dispersion(&noise);
    return noise;
}

static double moderated_variance(const struct pd_noise *noise, const struct pd_summary *summary) {
    const struct pd_parameters *parameters = noise->parameters;
    double poisson = noise->sample_cost * summary->size;
    double prior = fmax(noise->dispersion * summary->size, parameters->prior_sample_share * poisson) +
                   pow(parameters->least_spread * summary->size, 2);
    double degrees = pd_summary_degrees(summary);
    if (degrees == 0) {
        return parameters->pair_prior_factor * prior;
    }
    return fmax((parameters->prior_degrees * prior + pd_summary_squares(summary)) / noise->degrees,
                parameters->least_sample_share * poisson);
}

/* Half the width of the confidence interval. The test assumes that both sides have the same variance. After a real
 * change they do not, so here each side's variance is scaled by its own mean. */
static double margin_of(const struct pd_noise *noise, const struct pd_summary *summary, double variance) {
    if (!(summary->size > 0)) {
        return 0;
    }
    double weight = noise->parameters->drift;
    for (int side = 0; side < 2; side++) {
        weight += (noise->parameters->is_exact ? 1 : summary->sizes[side] / summary->size) / summary->runs[side];
    }
    return noise->critical_t * sqrt(variance * weight);
}

static double least_change(const struct pd_noise *noise, double base) {
    return fmax(noise->parameters->least_change * fabs(base), noise->parameters->least_share * noise->base_total);
}

static bool is_significant(const struct pd_noise *noise, const struct pd_summary *summary, double score) {
    double share = fmin(1, summary->size / noise->mean_total / noise->tested_share);
    return summary->change != 0 && pd_reaches(fabs(summary->change), least_change(noise, summary->means[PD_BASE])) &&
           pd_student_p(score, noise->degrees) < fmin(noise->false_alarm_rate * share, INTERVAL_RATE);
}

/* Gives a significant change the verdict PD_SUSPECT, which `confirm` may then replace. */
static struct pd_test test_summary(const struct pd_noise *noise, struct pd_summary summary) {
    /* Dividing by the scales can turn no change into a rounding error. */
    summary.change = fabs(summary.change) <= 1e-9 * summary.size ? 0 : summary.change;
    double variance = moderated_variance(noise, &summary);
    struct pd_test test = {
        .is_tested = is_tested(noise, &summary),
        .has_samples = has_samples(noise, &summary),
        .estimate = summary.change,
        .margin = margin_of(noise, &summary, variance),
        .score = pd_score(summary.change, pd_summary_error(&summary, variance, noise->parameters->drift))};
    test.verdict = test.is_tested && is_significant(noise, &summary, test.score) ? PD_SUSPECT : PD_NO_EVIDENCE;
    return test;
}

/* Checks a suspect change against the raw costs. When many features change, the estimate of the machine's speed follows
 * them, and unchanged features seem to move the other way. Their raw costs do not move. */
static struct pd_test confirm(const struct pd_noise *noise, struct pd_test test, struct pd_summary raw) {
    raw.change = raw.means[PD_HEAD] - raw.means[PD_BASE] * noise->speed->rate;
    double raw_share = raw.change / noise->speed->rate / test.estimate;
    double raw_score = fabs(pd_summary_welch(&raw));
    double least_shift = noise->is_for_causes ? noise->parameters->possible_shift : noise->parameters->clear_shift;
    bool is_clear_raw = raw_share >= 0.5 || (raw_share > 0 && raw_score >= noise->parameters->clear_shift);
    bool is_seen_raw = noise->speed->shift >= least_shift ? is_clear_raw : raw_share > 0 || !noise->is_for_causes;
    test.verdict = noise->can_confirm && is_seen_raw ? pd_verdict_of_change(test.estimate) : test.verdict;
    return test;
}

struct pd_test pd_test_feature(const struct pd_noise *noise, size_t feature) {
    struct pd_test test = test_summary(noise, pd_summarise_feature(noise->sides, feature, noise->speed->scales));
    return test.verdict == PD_SUSPECT ? confirm(noise, test, pd_summarise_feature(noise->sides, feature, NULL)) : test;
}

struct pd_test pd_test_costs(const struct pd_noise *noise, const double *costs) {
    const size_t runs[] = {noise->sides[PD_BASE].run_count, noise->sides[PD_HEAD].run_count};
    struct pd_test test = test_summary(noise, pd_summarise(costs, noise->speed->scales, runs));
    return test.verdict == PD_SUSPECT ? confirm(noise, test, pd_summarise(costs, NULL, runs)) : test;
}

struct pd_test pd_test_winsorised(const struct pd_noise *noise, const double *costs, struct pd_summary *summary) {
    const size_t runs[] = {noise->sides[PD_BASE].run_count, noise->sides[PD_HEAD].run_count};
    struct pd_summary trimmed = pd_summarise_winsorised(costs, noise->speed->scales, runs);
    *summary = pd_summarise(costs, noise->speed->scales, runs);
    pd_drop_outliers(summary, &trimmed, noise->parameters->outlier_spreads * sqrt(moderated_variance(noise, &trimmed)));
    struct pd_test test = test_summary(noise, *summary);
    return test.verdict == PD_SUSPECT ? confirm(noise, test, pd_summarise(costs, NULL, runs)) : test;
}

bool pd_may_have_changed(const struct pd_noise *noise, const double *costs) {
    double means[2] = {0, 0};
    double slack = 0; /* how far winsorising could move the means */
    for (size_t side = 0, first = 0; side < 2; first += noise->sides[side++].run_count) {
        size_t count = noise->sides[side].run_count;
        double highest = -INFINITY;
        for (size_t run = first; run < first + count; run++) {
            double cost = costs[run] / noise->speed->scales[run];
            means[side] += cost;
            highest = cost > highest ? cost : highest;
        }
        means[side] /= (double)count;
        slack += count > 2 ? (highest - means[side]) / (double)(count - 1) : 0;
    }
    return pd_reaches(fabs(means[PD_HEAD] - means[PD_BASE]) + 2 * slack, least_change(noise, means[PD_BASE]));
}
