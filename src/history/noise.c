#include "history/noise.h"

/* The weights of the priors, in degrees of freedom: for the variance between versions, and for that between runs. */
static const double PRIOR_DEGREES = 16;
static const double PRIOR_RUN_DEGREES = 4;

/* Differences that share a version are not independent. */
static const double DEGREES_PER_DIFFERENCE = 2.0 / 3;

static const double MEDIAN_SQUARE = 0.455; /* of a standard normal variable */
static const double UPPER_QUARTILE_SQUARE = 1.32;
static const double FARTHEST_SQUARE = 9;
static const double LEAST_FACTOR = 0.25;

/* A version gets less weight if the variance of its runs is more than this many times the usual one. */
static const double BURST = 4;

enum { LEADING_SERIES = 10, FEWEST_DIFFERENCES = 10, FEWEST_SUSPECTED_JUMPS = 4 };

struct pd_even_scale pd_even_scale_of(const struct pd_history_noise *noise, const struct pd_cost_series *series) {
    struct pd_series_noise own = series->noise;
    double square = own.run_spread * own.run_spread / noise->runs + own.build_spread * own.build_spread;
    return (struct pd_even_scale){fmax(own.dispersion / noise->runs, square * noise->least_cost), sqrt(square)};
}

double pd_to_even_scale(struct pd_even_scale scale, double cost) {
    return copysign(2 / scale.spread * asinh(scale.spread * sqrt(fabs(cost) / scale.dispersion)), cost);
}

double pd_from_even_scale(struct pd_even_scale scale, double value) {
    return copysign(scale.dispersion * pow(sinh(value * scale.spread / 2) / scale.spread, 2), value);
}

double pd_even_unit(struct pd_even_scale scale, double cost) {
    return sqrt(scale.dispersion * fabs(cost) + pow(scale.spread * cost, 2));
}

void pd_even_out(const struct pd_versions *versions, const struct pd_history_noise *noise,
                 const struct pd_cost_series *series, double *values, double *weights) {
    struct pd_even_scale scale = pd_even_scale_of(noise, series);
    for (size_t version = 0; version < versions->count; version++) {
        double size = fmax(fabs(series->costs[version]), noise->least_cost);
        double of_build = pow(series->noise.build_spread * size, 2);
        double typical = pow(pd_even_unit(scale, size), 2);
        double of_run = (typical - of_build) * noise->runs;
        of_run = series->run_variances[version] > BURST * of_run ? series->run_variances[version] : of_run;
        values[version] = pd_to_even_scale(scale, series->costs[version]);
        weights[version] = typical / (of_run / pd_version_runs(versions, version) + of_build) / series->noise.factor;
    }
}

/* Appends the squared difference between each two neighbouring versions, divided by its variance. */
static void add_differences(const struct pd_versions *versions, const struct pd_history_noise *noise,
                            const struct pd_cost_series *series, pd_doubles *squares) {
    double *values = PD_NEW(double, versions->count);
    double *weights = PD_NEW(double, versions->count);
    pd_even_out(versions, noise, series, values, weights);
    for (size_t at = 1; at < versions->count; at++) {
        if (series->costs[at] != 0 && series->costs[at - 1] != 0) {
            PD_PUSH(*squares, pow(values[at] - values[at - 1], 2) / (1 / weights[at] + 1 / weights[at - 1]));
        }
    }
    free(values);
    free(weights);
}

/* Real changes are among the largest differences, and must not count as noise. So this first estimates the noise from a
 * quantile below them, and then includes every difference that such noise could produce. A function that flips between
 * two speeds from build to build gets a wide spread. */
void pd_fit_series_noise(const struct pd_versions *versions, const struct pd_history_noise *noise,
                         struct pd_cost_series *series) {
    pd_doubles squares = {0};
    series->noise.factor = 1;
    add_differences(versions, noise, series, &squares);
    pd_sort_doubles(&squares);
    size_t suspected = squares.count / 4 > FEWEST_SUSPECTED_JUMPS ? squares.count / 4 : FEWEST_SUSPECTED_JUMPS;
    double factor = 1;
    if (squares.count >= 2 * suspected) {
        factor = fmax(1, squares.items[squares.count - 1 - suspected] / UPPER_QUARTILE_SQUARE);
    }
    size_t taken = 0;
    double sum = 0;
    double moderated = 1;
    for (; taken < squares.count && squares.items[taken] <= FARTHEST_SQUARE * fmax(factor, moderated); taken++) {
        sum += squares.items[taken];
        moderated = (PRIOR_DEGREES + DEGREES_PER_DIFFERENCE * sum) /
                    (PRIOR_DEGREES + DEGREES_PER_DIFFERENCE * (double)(taken + 1));
    }
    /* Ignore the prior for a function that is clearly noisier than the others. */
    double own = taken >= 2 * FEWEST_SUSPECTED_JUMPS ? sum / (double)taken : 0;
    series->noise.factor = fmax(LEAST_FACTOR, own > 2 ? own : moderated);
    series->noise.degrees = PRIOR_DEGREES + DEGREES_PER_DIFFERENCE * (double)taken;
    PD_RELEASE(squares);
}

struct run_noise {
    double degrees;
    double dispersion; /* this and `size` are means, weighted by each version's degrees of freedom */
    double size;
};

static struct run_noise run_noise_of(const struct pd_versions *versions, const struct pd_cost_series *series) {
    struct run_noise sum = {0};
    for (size_t version = 0; version < versions->count; version++) {
        double size = fabs(series->costs[version]);
        double degrees = size > 0 ? pd_version_runs(versions, version) - 1 : 0;
        sum.dispersion += degrees > 0 ? degrees * series->run_variances[version] / size : 0;
        sum.size += degrees * size;
        sum.degrees += degrees;
    }
    return sum.degrees ? (struct run_noise){sum.degrees, sum.dispersion / sum.degrees, sum.size / sum.degrees} : sum;
}

static double typical_dispersion(const struct pd_versions *versions, const struct pd_series_table *table,
                                 const struct pd_parameters *parameters) {
    pd_doubles values = {0};
    for (size_t version = 0; version < versions->count; version++) {
        PD_PUSH(values, table->sample_costs[version]);
    }
    double sample_cost = pd_median(&values);
    values.count = 0;
    for (size_t id = 1; id < table->self_end; id++) {
        struct run_noise own = run_noise_of(versions, &table->all.items[id]);
        if (own.degrees) {
            PD_PUSH(values, own.dispersion / pd_median_of_variance(own.degrees));
        }
    }
    double dispersion =
        values.count ? fmax(pd_median(&values), parameters->prior_sample_share * sample_cost) : sample_cost;
    PD_RELEASE(values);
    return dispersion;
}

static void set_run_noise(const struct pd_versions *versions, const struct pd_history_noise *noise,
                          struct pd_cost_series *series) {
    struct run_noise own = run_noise_of(versions, series);
    double dispersion =
        (PRIOR_RUN_DEGREES * noise->dispersion + own.degrees * own.dispersion) / (PRIOR_RUN_DEGREES + own.degrees);
    double excess = fmax(0, dispersion - noise->dispersion);
    series->noise =
        (struct pd_series_noise){dispersion - excess, excess > 0 ? sqrt(excess / own.size) : 0, .factor = 1};
}

/* Raises `spread` until it accounts for the median difference between versions in the largest functions. */
static double find_build_spread(const struct pd_versions *versions, struct pd_series_table *table,
                                const struct pd_history_noise *noise, double spread) {
    pd_doubles squares = {0};
    /* With few versions, a change in most functions would look like noise, unless the scales have removed it. */
    bool can_tell = versions->has_speeds || versions->count > FEWEST_SUSPECTED_JUMPS;
    while (can_tell && spread < 1) {
        squares.count = 0;
        for (size_t id = 1; id < table->self_end && id <= LEADING_SERIES; id++) {
            table->all.items[id].noise.build_spread = spread;
            add_differences(versions, noise, &table->all.items[id], &squares);
        }
        if (squares.count < FEWEST_DIFFERENCES || pd_median(&squares) <= MEDIAN_SQUARE) {
            break;
        }
        spread *= 1.1;
    }
    PD_RELEASE(squares);
    return spread;
}

struct pd_history_noise pd_fit_history_noise(const struct pd_versions *versions, struct pd_series_table *table,
                                             const struct pd_parameters *parameters, double build_spread) {
    struct pd_history_noise noise = {typical_dispersion(versions, table, parameters)};
    pd_doubles runs = {0};
    for (size_t version = 0; version < versions->count; version++) {
        PD_PUSH(runs, pd_version_runs(versions, version));
        noise.least_cost += fabs(pd_overall_series(table)->costs[version]) / (double)versions->count;
    }
    noise.least_cost *= parameters->least_share / 2;
    noise.runs = pd_median(&runs);
    PD_RELEASE(runs);
    PD_EACH (series, table->all) {
        set_run_noise(versions, &noise, series);
    }
    noise.build_spread =
        build_spread > 0 ? build_spread : find_build_spread(versions, table, &noise, parameters->least_spread);
    PD_EACH (series, table->all) {
        series->noise.build_spread = noise.build_spread;
        pd_fit_series_noise(versions, &noise, series);
    }
    return noise;
}
