#include "stats/summary.h"

#include <math.h>

#include "base/memory.h"

/* Welford's update, which gives exactly 0 deviation for equal values. `seen` includes this value. */
static void add_value(struct pd_summary *summary, int side, double value, size_t seen) {
    double deviation = value - summary->means[side];
    /* Faster: this division need not wait for the previous mean. */
    summary->means[side] += deviation * (1 / (double)seen);
    summary->squares[side] += deviation * (value - summary->means[side]);
    summary->sizes[side] += fabs(value);
}

/* Counts the runs that had no value as zeros. */
static void finish_side(struct pd_summary *summary, int side, size_t seen, size_t runs) {
    double share = (double)seen / (double)runs;
    summary->runs[side] = (double)runs;
    summary->squares[side] += summary->means[side] * summary->means[side] * share * (double)(runs - seen);
    summary->means[side] *= share;
    summary->size += summary->sizes[side];
    summary->sizes[side] /= (double)runs;
}

static struct pd_summary finish(struct pd_summary summary) {
    summary.size /= summary.runs[PD_BASE] + summary.runs[PD_HEAD];
    summary.change = summary.means[PD_HEAD] - summary.means[PD_BASE];
    return summary;
}

static struct pd_summary summarise_sides(const double *const values[2], const double *scales, const size_t runs[2]) {
    struct pd_summary summary = {0};
    for (int side = 0; side < 2; side++) {
        for (size_t run = 0; run < runs[side]; run++) {
            add_value(&summary, side, values[side][run] / (scales ? scales[side * runs[PD_BASE] + run] : 1), run + 1);
        }
        finish_side(&summary, side, runs[side], runs[side]);
    }
    return finish(summary);
}

struct pd_summary pd_summarise(const double *values, const double *scales, const size_t runs[2]) {
    return summarise_sides((const double *[]){values, values + runs[PD_BASE]}, scales, runs);
}

struct pd_summary pd_summarise_winsorised(const double *values, const double *scales, const size_t runs[2]) {
    struct pd_summary summary = {0};
    for (size_t side = 0, first = 0; side < 2; first += runs[side++]) {
        double highest = values[first] / (scales ? scales[first] : 1);
        double second = -INFINITY;
        for (size_t run = 1; run < runs[side]; run++) {
            double value = values[first + run] / (scales ? scales[first + run] : 1);
            double lower = value < highest ? value : highest;
            highest = value < highest ? highest : value;
            second = lower > second ? lower : second;
            add_value(&summary, (int)side, lower, run);
        }
        add_value(&summary, (int)side, runs[side] < 3 ? highest : second, runs[side]);
        finish_side(&summary, (int)side, runs[side], runs[side]);
    }
    return finish(summary);
}

void pd_drop_outliers(struct pd_summary *summary, const struct pd_summary *winsorised, double gap) {
    summary->size = 0;
    for (int side = 0; side < 2; side++) {
        if ((summary->means[side] - winsorised->means[side]) * summary->runs[side] > gap) {
            summary->means[side] = winsorised->means[side];
            summary->squares[side] = winsorised->squares[side];
            summary->sizes[side] = winsorised->sizes[side];
            summary->runs[side]--;
        }
        summary->size += summary->sizes[side] * summary->runs[side];
    }
    *summary = finish(*summary);
}

struct pd_summary pd_summarise_totals(const struct pd_matrix sides[2], const double *scales) {
    return summarise_sides((const double *[]){sides[PD_BASE].totals, sides[PD_HEAD].totals}, scales,
                           (size_t[]){sides[PD_BASE].run_count, sides[PD_HEAD].run_count});
}

struct pd_summary pd_summarise_feature(const struct pd_matrix sides[2], size_t feature, const double *scales) {
    struct pd_summary summary = {0};
    for (int side = 0; side < 2; side++) {
        const struct pd_series *series = &sides[side].features[feature];
        size_t first = side * sides[PD_BASE].run_count;
        for (size_t i = 0; i < series->count; i++) {
            struct pd_cell cell = series->cells[i];
            add_value(&summary, side, cell.cost / (scales ? scales[first + cell.run] : 1), i + 1);
        }
        finish_side(&summary, side, series->count, sides[side].run_count);
    }
    return finish(summary);
}

double *pd_sum_features(const struct pd_matrix sides[2], const uint32_t *features, size_t count) {
    double *sums = PD_NEW(double, sides[PD_BASE].run_count + sides[PD_HEAD].run_count);
    for (size_t i = 0; i < count; i++) {
        pd_matrix_add_to(&sides[PD_BASE], features[i], 1, sums);
        pd_matrix_add_to(&sides[PD_HEAD], features[i], 1, sums + sides[PD_BASE].run_count);
    }
    return sums;
}

double pd_summary_variance(const struct pd_summary *summary) {
    double degrees = pd_summary_degrees(summary);
    return degrees > 0 ? pd_summary_squares(summary) / degrees : 0;
}

double pd_summary_error(const struct pd_summary *summary, double variance, double drift) {
    return sqrt(variance * (1 / summary->runs[PD_BASE] + 1 / summary->runs[PD_HEAD] + drift));
}

double pd_summary_welch(const struct pd_summary *summary) {
    double variance = 0;
    for (int side = 0; side < 2; side++) {
        variance +=
            summary->runs[side] > 1 ? summary->squares[side] / (summary->runs[side] - 1) / summary->runs[side] : 0;
    }
    return pd_score(summary->change, sqrt(variance));
}

double pd_score(double change, double error) {
    if (change == 0) {
        return 0;
    }
    return error > 0 ? change / error : copysign(INFINITY, change);
}

double pd_median(pd_doubles *values) {
    pd_sort_doubles(values);
    return values->count ? (values->items[values->count / 2] + values->items[(values->count - 1) / 2]) / 2 : 0;
}

double pd_median_of_variance(double degrees) {
    return pow(1 - 2 / (9 * degrees), 3);
}
