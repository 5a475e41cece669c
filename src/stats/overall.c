#include "stats/overall.h"

#include <math.h>

#include "base/memory.h"
#include "stats/student.h"

/* With fewer pairs, the loss of degrees of freedom outweighs the benefit of pairing. */
enum { LEAST_PAIRS = 8 };

/* A machine that switches between two speeds produces false outliers, especially among few runs. So a test that drops
 * an outlier must reach a p-value that is OUTLIER_PENALTY times smaller. */
enum { OUTLIER_PENALTY = 10, LEAST_RUNS_FOR_OUTLIERS = 8 };

static double degrees_of(const struct pd_summary *summary) {
    return fmax(1, pd_summary_degrees(summary));
}

static double error_of(const struct pd_summary *summary, double sample_cost, const struct pd_parameters *parameters) {
    double floor = fmax(parameters->least_sample_share * sample_cost * summary->size,
                        pow(parameters->least_spread * summary->size, 2));
    return pd_summary_error(summary, fmax(pd_summary_variance(summary), floor), parameters->drift);
}

static bool has_moved(const struct pd_summary *summary, double direction, const struct pd_parameters *parameters) {
    return summary->change != 0 && pd_reaches(summary->change * copysign(1, direction),
                                              parameters->overall_least_change * fabs(summary->means[PD_BASE]));
}

static bool has_pairs(const size_t runs[2], const struct pd_parameters *parameters) {
    return parameters->is_paired && runs[PD_BASE] == runs[PD_HEAD] && runs[PD_BASE] >= LEAST_PAIRS;
}

/* Replaces the summary's spread by that of the differences within pairs. This removes noise that both runs share. */
static void keep_spread_within_pairs(struct pd_summary *summary, const double *values, size_t pairs) {
    double squares = 0;
    for (size_t run = 0; run < pairs; run++) {
        squares += pow(values[pairs + run] - values[run] - summary->change, 2);
    }
    summary->squares[PD_BASE] = summary->squares[PD_HEAD] = squares / 2;
}

/* The change of the totals: as a ratio of head to base, in standard errors, and as a p-value. */
struct shift {
    double ratio;
    double score;
    double p;
    double strict_p; /* the p-value that decides whether the change is confirmed */
};

static struct shift shift_of_logs(const struct pd_summary *logs, double least_variance, double degrees, double drift) {
    double score =
        pd_score(logs->change, pd_summary_error(logs, fmax(pd_summary_variance(logs), least_variance), drift));
    return (struct shift){exp(logs->change), score, pd_student_p(score, degrees)};
}

/* A slow machine multiplies the total, so the logarithms of totals have a constant variance. On entry, `shift` holds
 * the test of the plain means. It is left as it is if some total is not positive. */
static void test_logs(struct pd_overall_data data, double mean, double degrees, const struct pd_parameters *parameters,
                      struct shift *shift) {
    size_t count = data.runs[PD_BASE] + data.runs[PD_HEAD];
    double *logs = PD_NEW(double, count);
    for (size_t run = 0; run < count; run++) {
        logs[run] = log(data.totals[run]);
    }
    struct pd_summary summary = pd_summarise(logs, NULL, data.runs);
    struct pd_summary winsorised = pd_summarise_winsorised(logs, NULL, data.runs);
    if (has_pairs(data.runs, parameters)) {
        keep_spread_within_pairs(&summary, logs, data.runs[PD_BASE]);
    }
    free(logs);
    if (!isfinite(summary.size)) {
        return;
    }
    double floor = fmax(parameters->least_sample_share * data.sample_cost / mean, pow(parameters->least_spread, 2));
    double plain_p = shift->p;
    *shift = shift_of_logs(&summary, floor, degrees, parameters->drift);
    shift->strict_p = fmax(shift->p, plain_p);
    if (count >= LEAST_RUNS_FOR_OUTLIERS && !has_pairs(data.runs, parameters)) {
        pd_drop_outliers(&summary, &winsorised,
                         parameters->outlier_spreads * sqrt(fmax(pd_summary_variance(&winsorised), floor)));
        struct shift calm = shift_of_logs(&summary, floor, degrees_of(&summary), parameters->drift);
        *shift = (struct shift){calm.ratio, shift->score, fmin(shift->p, calm.p),
                                fmin(shift->strict_p, OUTLIER_PENALTY * calm.p)};
    }
}

/* Bonferroni's correction over the total and the indicators. */
static bool is_significant(struct pd_overall_data data, const struct pd_summary *totals, double least_p,
                           const struct pd_parameters *parameters) {
    double tests = 1;
    for (size_t i = 0; i < data.indicator_count; i++) {
        const struct pd_summary *indicator = &data.indicators[i];
        if (indicator->size >= parameters->least_indicator_share * totals->size) {
            tests++;
            if (has_moved(indicator, totals->change, parameters)) {
                double score = pd_score(indicator->change, error_of(indicator, data.sample_cost, parameters));
                least_p = fmin(least_p, pd_student_p(score, degrees_of(indicator)));
            }
        }
    }
    return least_p < parameters->overall_false_alarm_rate / tests;
}

struct pd_test pd_test_overall(struct pd_overall_data data, const struct pd_parameters *parameters) {
    struct pd_summary totals = pd_summarise(data.totals, NULL, data.runs);
    struct pd_test test = {.is_tested = pd_can_confirm(parameters, data.runs[PD_BASE], data.runs[PD_HEAD]),
                           .estimate = totals.change,
                           .margin = NAN};
    if (!test.is_tested) {
        test.verdict = has_moved(&totals, totals.change, parameters) ? PD_SUSPECT : PD_NO_EVIDENCE;
        return test;
    }
    double degrees = fmax(degrees_of(&totals), parameters->is_noise_known ? parameters->pair_degrees : 0);
    if (has_pairs(data.runs, parameters)) {
        keep_spread_within_pairs(&totals, data.totals, data.runs[PD_BASE]);
        degrees /= 2;
    }
    double error = error_of(&totals, data.sample_cost, parameters);
    double mean_ratio = 1 + totals.change / fabs(totals.means[PD_BASE]);
    double p = pd_student_p(pd_score(totals.change, error), degrees);
    struct shift shift = {mean_ratio, pd_score(totals.change, error), p, p};
    if (!parameters->is_exact) {
        test_logs(data, totals.size, degrees, parameters, &shift);
    }
    test.margin = error * pd_student_critical(0.05, degrees);
    test.score = shift.score;
    if (totals.change == 0 ||
        !pd_reaches((shift.ratio - 1) * copysign(1, totals.change), parameters->overall_least_change)) {
        return test;
    }
    if (is_significant(data, &totals, shift.strict_p, parameters)) {
        test.verdict = pd_verdict_of_change(totals.change);
    } else if (fmin(shift.ratio, mean_ratio) >= (shift.p < 0.05 ? parameters->much_slower : parameters->far_slower)) {
        test.verdict = PD_SUSPECT;
    }
    return test;
}

size_t pd_overall_runs_to_confirm(struct pd_test test, const size_t runs[2], size_t most,
                                  const struct pd_parameters *parameters) {
    struct pd_summary now = {.runs = {(double)runs[PD_BASE], (double)runs[PD_HEAD]}};
    for (size_t count = (runs[PD_BASE] < runs[PD_HEAD] ? runs[PD_BASE] : runs[PD_HEAD]) + 1; count <= most; count++) {
        struct pd_summary later = {.runs = {(double)count, (double)count}};
        double score =
            test.score * pd_summary_error(&now, 1, parameters->drift) / pd_summary_error(&later, 1, parameters->drift);
        /* Aim at a tenth of the rate, to allow for the correction for indicators and for an underestimated spread. */
        if (pd_student_p(score, degrees_of(&later)) < parameters->overall_false_alarm_rate / 10) {
            return count;
        }
    }
    return 0;
}

/* The margin if one run's variance is 1. */
static double unit_margin(size_t base_runs, size_t head_runs, const struct pd_parameters *parameters) {
    struct pd_summary summary = {.runs = {(double)base_runs, (double)head_runs}};
    return pd_summary_error(&summary, 1, parameters->drift) * pd_student_critical(0.05, degrees_of(&summary));
}

double pd_overall_margin_with(double margin, const size_t runs[2], size_t later_runs,
                              const struct pd_parameters *parameters) {
    return margin * unit_margin(later_runs, later_runs, parameters) /
           unit_margin(runs[PD_BASE], runs[PD_HEAD], parameters);
}
