#include "history/speeds.h"

#include "stats/scales.h"

/* The assumed relative standard deviation of a function's cost between builds, and of a machine's speed between
 * versions. */
static const double USUAL_SPREAD = 0.03;
static const double FARTHEST_SCORE = 3;

static const double LEAST_STEADY_SHARE = 0.1;
static const double STEADY_CLOSENESS = 1.0 / 3;
static const double LARGEST_SHIFT_ERROR = 0.06;
enum { WINDOW = 16 };

/* What a function has cost since it last changed, at the first version's speed. */
struct usual_cost {
    double mean;
    double count;
    bool was_off; /* the previous version's cost was far from the mean */
};

struct tracking {
    const struct pd_cost_series *series; /* the self costs */
    struct usual_cost *usuals;
    size_t count;
    const struct pd_parameters *parameters;
    bool is_per_call;
};

/* A machine's speed does not affect call counts. So where they are known, the speed is judged by the cost per call. */
static double cost_of(const struct tracking *tracking, size_t id, size_t version) {
    const struct pd_cost_series *series = &tracking->series[id];
    bool has_calls = tracking->is_per_call && series->call_shares && series->call_shares[version] > 0;
    return series->costs[version] / (has_calls ? series->call_shares[version] : 1);
}

/* How far a cost lies from the usual one, in standard deviations. `sample_cost` is what one sample adds to a version's
 * mean. */
static double score_of(struct usual_cost usual, double cost, double sample_cost) {
    double size = fmax(usual.mean, cost);
    double variance = (sample_cost * size + pow(USUAL_SPREAD * size, 2)) * (1 + 1 / usual.count);
    return pd_score(fabs(cost - usual.mean), sqrt(variance));
}

static pd_references find_references(const struct tracking *tracking) {
    double total = 0;
    for (size_t i = 0; i < tracking->count; i++) {
        total += tracking->usuals[i].mean;
    }
    pd_references references = {0};
    for (uint32_t i = 0; i < tracking->count; i++) {
        if (!tracking->series[i].is_no_reference && tracking->usuals[i].mean > 0 &&
            tracking->usuals[i].mean >= tracking->parameters->least_share * total) {
            PD_PUSH(references, (struct pd_reference){i, tracking->usuals[i].mean / total});
        }
    }
    return pd_weigh_references(references, tracking->parameters);
}

/* Returns the mean ratio of this version's costs to the usual costs, over the functions near the median ratio; or 0 if
 * there are too few references. Sets `limit` to the highest score that counts as near. */
static double estimate_scale(const struct tracking *tracking, size_t version, double sample_cost, double *limit) {
    pd_references references = find_references(tracking);
    struct pd_weighted_value *ratios = PD_NEW(struct pd_weighted_value, references.count);
    for (size_t i = 0; i < references.count; i++) {
        uint32_t id = references.items[i].feature;
        ratios[i] = (struct pd_weighted_value){cost_of(tracking, id, version) / tracking->usuals[id].mean,
                                               references.items[i].weight};
    }
    double median = references.count ? pd_weighted_median(ratios, references.count) : 0;
    double *scores = PD_NEW(double, references.count);
    for (size_t i = 0; i < references.count && median > 0; i++) {
        uint32_t id = references.items[i].feature;
        scores[i] = score_of(tracking->usuals[id], cost_of(tracking, id, version) / median, sample_cost / median);
        ratios[i] = (struct pd_weighted_value){scores[i], references.items[i].weight};
    }
    *limit = FARTHEST_SCORE * (median > 0 ? fmax(1, pd_weighted_median(ratios, references.count)) : 1);
    struct pd_weighted_value sum = {0};
    for (size_t i = 0; i < references.count && median > 0; i++) {
        uint32_t id = references.items[i].feature;
        double weight = scores[i] <= *limit ? references.items[i].weight : 0;
        sum.value += weight * cost_of(tracking, id, version) / tracking->usuals[id].mean;
        sum.weight += weight;
    }
    free(scores);
    free(ratios);
    PD_RELEASE(references);
    return sum.weight > 0 ? sum.value / sum.weight : 0;
}

/* Updates the usual costs. A function that is far from its usual cost twice in a row has changed, so its mean
 * restarts. */
static void learn(const struct tracking *tracking, size_t version, double scale, double sample_cost, double limit) {
    for (size_t i = 0; i < tracking->count; i++) {
        struct usual_cost *usual = &tracking->usuals[i];
        double cost = cost_of(tracking, i, version) / scale;
        if (usual->count && score_of(*usual, cost, sample_cost / scale) <= limit) {
            *usual = (struct usual_cost){usual->mean + (cost - usual->mean) / (usual->count + 1), usual->count + 1};
        } else if (usual->was_off || !usual->count) {
            *usual = (struct usual_cost){cost, 1};
        } else {
            usual->was_off = true;
        }
    }
}

/* A version with too few references keeps the scale of the previous one. Returns false if that is so for most
 * versions. */
static bool track_speeds(const struct pd_versions *versions, double *scales, const struct pd_series_table *table,
                         const struct pd_parameters *parameters) {
    size_t count = table->self_end - 1;
    struct tracking tracking = {table->all.items + 1, PD_NEW(struct usual_cost, count), count, parameters, true};
    size_t told = 0;
    for (size_t version = 0; version < versions->count; version++) {
        double sample_cost = table->sample_costs[version] / pd_version_runs(versions, version);
        double limit = FARTHEST_SCORE;
        double scale = version ? estimate_scale(&tracking, version, sample_cost, &limit) : 1;
        told += version && scale > 0;
        scales[version] = scale > 0 ? scale : scales[version - 1];
        learn(&tracking, version, scales[version], sample_cost, limit);
    }
    free(tracking.usuals);
    return 2 * told >= versions->count;
}

/* How much of the shown metric one unit of the tested metric is worth. For exact counts, only this depends on the
 * machine. */
static double worth_of_count(const struct pd_study *study) {
    struct pd_selection tested = pd_tested_in(study, study->chosen);
    return tested.metric == study->chosen ? 1
                                          : pd_overall_figure(pd_study_chosen(study), 0) / pd_overall_figure(tested, 0);
}

static void centre_scales(double *scales, size_t count) {
    double mean_log = 0;
    for (size_t version = 0; version < count; version++) {
        mean_log += log(scales[version]) / (double)count;
    }
    for (size_t version = 0; version < count; version++) {
        scales[version] /= exp(mean_log);
    }
}

static bool has_negative_costs(const struct pd_series_table *table) {
    for (size_t id = 0; id < table->all.count; id++) {
        for (size_t version = 0; version < table->version_count; version++) {
            if (table->all.items[id].costs[version] < 0) {
                return true;
            }
        }
    }
    return false;
}

void pd_find_speeds(struct pd_versions *versions, const struct pd_series_table *table,
                    const struct pd_parameters *parameters) {
    bool is_exact = pd_versions_are_exact(versions);
    versions->has_speeds = !is_exact && !pd_measures_memory(versions->query.metric, versions->unit) &&
                           !has_negative_costs(table) && track_speeds(versions, versions->scales, table, parameters);
    for (size_t version = 0; version < versions->count && !versions->has_speeds; version++) {
        versions->scales[version] = is_exact ? worth_of_count(&versions->whole.all[version].study) : 1;
    }
    centre_scales(versions->scales, versions->count);
}

void pd_correct_scales(struct pd_versions *versions, struct pd_series_table *table, double *factors) {
    centre_scales(factors, versions->count);
    pd_divide_series(table, factors);
    for (size_t version = 0; version < versions->count; version++) {
        versions->scales[version] *= factors[version];
    }
}

void pd_track_speeds_again(struct pd_versions *versions, struct pd_series_table *table,
                           const struct pd_parameters *parameters) {
    double *factors = PD_NEW(double, versions->count);
    if (track_speeds(versions, factors, table, parameters)) {
        pd_correct_scales(versions, table, factors);
    }
    free(factors);
}

void pd_refine_speeds(struct pd_versions *versions, struct pd_series_table *table,
                      const struct pd_parameters *parameters) {
    size_t count = table->self_end - 1;
    struct tracking tracking = {table->all.items + 1, PD_NEW(struct usual_cost, count), count, parameters};
    double *factors = PD_NEW(double, versions->count);
    for (size_t version = 0; version < versions->count; version++) {
        for (size_t i = 0; i < count; i++) {
            bool is_usual = !pd_is_off_level(&tracking.series[i], version);
            tracking.usuals[i] = (struct usual_cost){is_usual ? tracking.series[i].levels[version] : 0, INFINITY};
        }
        double unused;
        double factor = estimate_scale(&tracking, version,
                                       table->sample_costs[version] / pd_version_runs(versions, version), &unused);
        factors[version] = factor > 0 ? factor : 1;
    }
    pd_correct_scales(versions, table, factors);
    free(factors);
    free(tracking.usuals);
}

double pd_typical_speed_spread(const struct pd_versions *versions) {
    pd_doubles squares = {0};
    for (size_t at = 1; at < versions->count; at++) {
        PD_PUSH(squares, pow(log(versions->scales[at] / versions->scales[at - 1]), 2) / 2);
    }
    double spread = squares.count < 3 ? 0 : sqrt(pd_median(&squares) / pd_median_of_variance(1));
    PD_RELEASE(squares);
    return fmax(spread, USUAL_SPREAD);
}

/* The variance of a version's log scale, from the differences between neighbours except the one at `skipped`. */
static double scale_variance(const struct pd_versions *versions, size_t skipped) {
    double squares = 2 * USUAL_SPREAD * USUAL_SPREAD;
    for (size_t at = 1; at < versions->count; at++) {
        squares += at == skipped ? 0 : pow(log(versions->scales[at] / versions->scales[at - 1]), 2) / 2;
    }
    return squares / (double)versions->count;
}

/* The change of the log scale at a jump, with its standard error. */
struct shift {
    double size;
    double error;
};

static struct shift shift_at(const struct pd_versions *versions, const struct pd_jump *jump,
                             const struct pd_parameters *parameters) {
    size_t first = jump->at > WINDOW ? jump->at - WINDOW : 0;
    size_t end = jump->until ? jump->until : jump->at + WINDOW < versions->count ? jump->at + WINDOW : versions->count;
    double logs[2 * WINDOW];
    for (size_t at = first; at < end; at++) {
        logs[at - first] = log(versions->scales[at]);
    }
    struct pd_summary summary = pd_summarise(logs, NULL, (size_t[]){jump->at - first, end - jump->at});
    return (struct shift){summary.change,
                          pd_summary_error(&summary, scale_variance(versions, jump->at), parameters->drift)};
}

/* Finds the functions whose raw costs did not change at this jump, and returns the ratio by which they seem to have
 * changed; or 1 if the evidence is weak. A single such function may really have changed by the same ratio as the
 * machine, so it counts only if the machines are steady. Several are unlikely to do so by chance. */
static double ratio_of_steady_series(const struct pd_series_table *table, const struct pd_jump *at,
                                     struct shift shift) {
    double steady[2] = {0};
    size_t count = 0;
    for (size_t id = 1; id < table->self_end; id++) {
        const struct pd_cost_series *series = &table->all.items[id];
        PD_EACH (jump, series->jumps) {
            double ratio = 1 + jump->size / series->levels[jump->at - 1];
            if (jump->range[0] <= at->at && at->at <= jump->range[1] && jump->until == at->until &&
                fabs(log(ratio) + shift.size) < fmax(STEADY_CLOSENESS * fabs(shift.size), 2 * shift.error)) {
                steady[0] += series->levels[at->at - 1];
                steady[1] += series->levels[at->at - 1] * ratio;
                count++;
            }
        }
    }
    double share = steady[0] / pd_overall_series(table)->costs[at->at - 1];
    bool is_close = fabs(log(steady[1] / steady[0]) + shift.size) < STEADY_CLOSENESS * fabs(shift.size);
    bool is_clear = count > 1 ? share >= LEAST_STEADY_SHARE / 2
                              : share >= LEAST_STEADY_SHARE && is_close && shift.error <= LARGEST_SHIFT_ERROR;
    return is_clear ? steady[1] / steady[0] : 1;
}

double pd_newest_speed_shift(const struct pd_versions *versions, pd_ids level, double *error) {
    double usual = pd_mean_log_scale(versions, level);
    *error = sqrt(scale_variance(versions, versions->count - 1) * (1 + 1 / (double)level.count));
    return versions->has_speeds ? log(versions->scales[versions->count - 1]) - usual : 0;
}

bool pd_follow_steady_series(struct pd_versions *versions, struct pd_series_table *table,
                             const struct pd_parameters *parameters) {
    size_t count = versions->count;
    double *factors = PD_NEW(double, count);
    bool *is_settled = PD_NEW(bool, count);
    bool has_changed = false;
    for (size_t version = 0; version < count; version++) {
        factors[version] = 1;
    }
    for (size_t id = 1; id < table->self_end; id++) {
        PD_EACH (jump, table->all.items[id].jumps) {
            bool is_new = !memchr(is_settled + jump->range[0], true, jump->range[1] - jump->range[0] + 1);
            struct shift shift = is_new ? shift_at(versions, jump, parameters) : (struct shift){0};
            bool stands_out = fabs(shift.size) > parameters->clear_shift * shift.error;
            double ratio = stands_out ? ratio_of_steady_series(table, jump, shift) : 1;
            for (size_t at = jump->at; ratio != 1 && at < (jump->until ? jump->until : count); at++) {
                factors[at] *= ratio;
            }
            is_settled[jump->at] |= ratio != 1 || jump->range[0] == jump->range[1];
            has_changed |= ratio != 1;
        }
    }
    pd_correct_scales(versions, table, factors);
    free(factors);
    free(is_settled);
    return has_changed;
}
