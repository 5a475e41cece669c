#include "stats/scales.h"

#include <math.h>
#include <string.h>

static double mean_share(const struct pd_matrix sides[2], size_t feature) {
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const struct pd_series *series = &sides[side].features[feature];
        for (size_t i = 0; i < series->count; i++) {
            sum += series->cells[i].cost / sides[side].totals[series->cells[i].run];
        }
    }
    return sum / (double)(sides[PD_BASE].run_count + sides[PD_HEAD].run_count);
}

static int largest_share_first(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_reference *)right)->share, ((const struct pd_reference *)left)->share);
}

pd_references pd_weigh_references(pd_references references, const struct pd_parameters *parameters) {
    references.count = references.count < parameters->least_references ? 0 : references.count;
    pd_sort(references.items, references.count, sizeof *references.items, largest_share_first, NULL);
    double sum = 0;
    PD_EACH (reference, references) {
        reference->weight = fmin(reference->share, references.items[parameters->least_references - 1].share);
        sum += reference->weight;
    }
    PD_EACH (reference, references) {
        reference->weight /= sum;
    }
    return references;
}

pd_references pd_find_references(const struct pd_matrix sides[2], const struct pd_parameters *parameters) {
    pd_references references = {0};
    size_t well_sampled = 0;
    for (uint32_t feature = 0; feature < sides->feature_count; feature++) {
        double share = mean_share(sides, feature);
        if (share >= parameters->least_share) {
            PD_PUSH(references, (struct pd_reference){feature, share});
            double cost = sides[PD_BASE].features[feature].magnitude + sides[PD_HEAD].features[feature].magnitude;
            well_sampled += cost >= parameters->least_samples * sides->sample_cost;
        }
    }
    /* In a short run, a single sample is enough to reach least_share, but says nothing about the speed. */
    references.count = well_sampled < parameters->least_references ? 0 : references.count;
    return pd_weigh_references(references, parameters);
}

static int by_value(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_weighted_value *)left)->value, ((const struct pd_weighted_value *)right)->value);
}

double pd_weighted_median(struct pd_weighted_value *values, size_t count) {
    pd_sort(values, count, sizeof *values, by_value, NULL);
    size_t middle = 0;
    for (double below = values->weight; below < 0.5 && middle + 1 < count; below += values[middle].weight) {
        middle++;
    }
    return values[middle].value;
}

static double interquartile_mean(struct pd_weighted_value *values, size_t count) {
    pd_sort(values, count, sizeof *values, by_value, NULL);
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        all += values[i].weight;
    }
    double before = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i].value * fmax(0, fmin(before + values[i].weight, 0.75 * all) - fmax(before, 0.25 * all));
        before += values[i].weight;
    }
    return all > 0 ? sum / (all / 2) : 0;
}

/* False if some run's scale is 0. */
static bool estimate_side(const struct pd_matrix *side, const pd_references *references, double *scales) {
    struct pd_weighted_value *values = PD_NEW(struct pd_weighted_value, references->count);
    uint32_t *next_cells = PD_NEW(uint32_t, references->count);
    bool all_positive = true;
    for (size_t run = 0; run < side->run_count; run++) {
        for (size_t i = 0; i < references->count; i++) {
            struct pd_reference reference = references->items[i];
            const struct pd_series *series = &side->features[reference.feature];
            bool has_cost = next_cells[i] < series->count && series->cells[next_cells[i]].run == run;
            double cost = has_cost ? series->cells[next_cells[i]++].cost : 0;
            values[i] = (struct pd_weighted_value){cost / reference.share, reference.weight};
        }
        scales[run] = interquartile_mean(values, references->count);
        all_positive &= scales[run] > 1e-9 * side->totals[run];
    }
    free(next_cells);
    free(values);
    return all_positive;
}

double *pd_estimate_scales(const struct pd_matrix sides[2], const pd_references *references) {
    const size_t runs[] = {sides[PD_BASE].run_count, sides[PD_HEAD].run_count};
    double *scales = PD_NEW(double, runs[PD_BASE] + runs[PD_HEAD]);
    if (!estimate_side(&sides[PD_BASE], references, scales) ||
        !estimate_side(&sides[PD_HEAD], references, scales + runs[PD_BASE])) {
        memcpy(scales, sides[PD_BASE].totals, runs[PD_BASE] * sizeof *scales);
        memcpy(scales + runs[PD_BASE], sides[PD_HEAD].totals, runs[PD_HEAD] * sizeof *scales);
    }
    pd_normalise_scales(scales, runs);
    return scales;
}

double pd_typical_ratio(double (*costs)[2], size_t count, double total, const struct pd_parameters *parameters) {
    pd_references references = {0};
    for (uint32_t feature = 0; feature < count; feature++) {
        double share = (costs[feature][PD_BASE] + costs[feature][PD_HEAD]) / 2 / total;
        if (share >= parameters->least_share) {
            PD_PUSH(references, (struct pd_reference){feature, share});
        }
    }
    references = pd_weigh_references(references, parameters);
    struct pd_weighted_value *head_shares = PD_NEW(struct pd_weighted_value, references.count);
    for (size_t i = 0; i < references.count; i++) {
        const double *sides = costs[references.items[i].feature];
        head_shares[i] =
            (struct pd_weighted_value){sides[PD_HEAD] / (sides[PD_BASE] + sides[PD_HEAD]), references.items[i].weight};
    }
    double head_share = interquartile_mean(head_shares, references.count);
    free(head_shares);
    PD_RELEASE(references);
    return head_share / (1 - head_share);
}

void pd_normalise_scales(double *scales, const size_t runs[2]) {
    double base_mean = pd_summarise(scales, NULL, runs).means[PD_BASE];
    for (size_t run = 0; run < runs[PD_BASE] + runs[PD_HEAD]; run++) {
        scales[run] /= base_mean;
    }
}
