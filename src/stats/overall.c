#include "stats/overall.h"

#include <math.h>

#include "stats/student.h"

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

static double p_value(const struct pd_summary *summary, double sample_cost, const struct pd_parameters *parameters) {
    return pd_student_p(pd_score(summary->change, error_of(summary, sample_cost, parameters)), degrees_of(summary));
}

/* Bonferroni's correction over the total and the indicators. */
static bool is_significant(struct pd_overall_data data, const struct pd_parameters *parameters) {
    double least_p = p_value(&data.totals, data.sample_cost, parameters);
    double tests = 1;
    for (size_t i = 0; i < data.indicator_count; i++) {
        const struct pd_summary *indicator = &data.indicators[i];
        if (indicator->size >= parameters->least_indicator_share * data.totals.size) {
            tests++;
            if (has_moved(indicator, data.totals.change, parameters)) {
                least_p = fmin(least_p, p_value(indicator, data.sample_cost, parameters));
            }
        }
    }
    return least_p < parameters->overall_false_alarm_rate / tests;
}

struct pd_test pd_test_overall(struct pd_overall_data data, const struct pd_parameters *parameters) {
    const struct pd_summary *totals = &data.totals;
    struct pd_test test = {.is_tested =
                               parameters->is_exact || (totals->runs[PD_BASE] > 1 && totals->runs[PD_HEAD] > 1),
                           .estimate = totals->change,
                           .margin = NAN};
    if (test.is_tested) {
        double error = error_of(totals, data.sample_cost, parameters);
        test.margin = error * pd_student_critical(0.05, degrees_of(totals));
        test.score = pd_score(totals->change, error);
    }
    if (!has_moved(totals, totals->change, parameters)) {
        return test;
    }
    if (!test.is_tested) {
        test.verdict = PD_SUSPECT;
    } else if (is_significant(data, parameters)) {
        test.verdict = pd_verdict_of_change(totals->change);
    }
    return test;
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
