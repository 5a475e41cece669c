#include "compare/overall.h"

#include "stats/student.h"
#include "stats/summary.h"

static const double LEAST_CHANGE = 0.05;
static const double LEAST_EXACT_CHANGE = 0.001;
static const double LEAST_WITNESS_SHARE = 0.02;
static const double FALSE_ALARM_RATE = 0.01;

struct question {
    const struct pd_comparison *comparison;
    const bool *left_out;
    bool is_exact;
    bool is_length;
    double sample_cost;
};

static struct pd_summary summarise_totals(const struct question *question, double *change) {
    const struct pd_comparison *comparison = question->comparison;
    double *totals = pd_noise_new_costs(&comparison->noise);
    double *costs = pd_noise_new_costs(&comparison->noise);
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        PD_EACH (run, comparison->study->metrics.items[comparison->metric].runs[side]) {
            totals[count++] = run->overall;
        }
    }
    *change = pd_difference(comparison->totals[PD_BASE], comparison->totals[PD_HEAD]);
    for (pd_id row = 0; question->left_out && row < comparison->study->rows.count; row++) {
        if (question->left_out[row]) {
            pd_row_run_figures(comparison->study, comparison->metric, row, PD_SELF, costs);
            for (size_t run = 0; run < count; run++) {
                totals[run] -= costs[run];
            }
            *change -= pd_figures_delta(&comparison->figures[row]).self;
        }
    }
    struct pd_summary summary = pd_summarise(totals, NULL, comparison->noise.speed.runs);
    free(totals);
    free(costs);
    return summary;
}

static double error_of(const struct question *question, const struct pd_summary *summary) {
    double degrees = pd_summary_degrees(summary);
    double variance = degrees > 0 ? pd_summary_squares(summary) / degrees : 0;
    double floor = fmax(question->sample_cost * summary->size / 4, pow(PD_LEAST_SPREAD * summary->size, 2));
    return pd_summary_error(summary, question->is_exact ? variance : fmax(variance, floor));
}

/* The p of a witness that moved far enough in this direction, else 1. */
static double testimony(const struct question *question, const struct pd_summary *witness, double direction) {
    double least = (question->is_exact ? LEAST_EXACT_CHANGE : LEAST_CHANGE) * fabs(witness->means[PD_BASE]);
    if (!(witness->change * copysign(1, direction) >= least * (1 - 1e-9))) {
        return 1;
    }
    return pd_student_p(pd_score(witness->change, error_of(question, witness)), fmax(1, pd_summary_degrees(witness)));
}

/* Steady functions show a uniform slowdown long before the total does. */
static bool is_witnessed(const struct question *question, const struct pd_summary *total) {
    const struct pd_comparison *comparison = question->comparison;
    double best = testimony(question, total, total->change);
    double witnesses = 1;
    double *costs = pd_noise_new_costs(&comparison->noise);
    for (pd_id row = 0; row < comparison->study->rows.count && !question->is_exact && !question->is_length; row++) {
        const struct pd_row_change *change = &comparison->changes[row];
        if (change->findings[PD_SELF].is_tested && change->findings[PD_SELF].verdict <= PD_SUSPECT &&
            !(question->left_out && question->left_out[row])) {
            pd_row_run_costs(comparison->study, comparison->metric, row, PD_SELF, costs);
            struct pd_summary witness = pd_summarise(costs, NULL, comparison->noise.speed.runs);
            if (witness.size >= LEAST_WITNESS_SHARE * total->size) {
                best = fmin(best, testimony(question, &witness, total->change));
                witnesses++;
            }
        }
    }
    free(costs);
    return best < FALSE_ALARM_RATE / witnesses;
}

struct pd_finding pd_judge_overall(const struct pd_comparison *comparison, const bool *left_out) {
    bool is_length = comparison->study->metrics.items[comparison->metric].is_calibrated;
    struct question question = {comparison, left_out, comparison->noise.is_exact && !is_length, is_length,
                                is_length ? 0 : comparison->noise.sample_cost};
    struct pd_finding finding = {.margin = PD_UNKNOWN};
    struct pd_summary total = summarise_totals(&question, &finding.estimate);
    finding.is_tested = question.is_exact || (total.runs[PD_BASE] > 1 && total.runs[PD_HEAD] > 1);
    if (finding.is_tested) {
        double error = error_of(&question, &total);
        finding.margin = error * pd_student_critical(0.05, fmax(1, pd_summary_degrees(&total)));
        finding.score = pd_score(total.change, error);
    }
    double least = (question.is_exact ? LEAST_EXACT_CHANGE : LEAST_CHANGE) * fabs(total.means[PD_BASE]);
    /* What is left after leaving out nearly everything is rounding. */
    least = fmax(least * (1 - 1e-9), 1e-6 * fabs(comparison->totals[PD_BASE]));
    if (finding.estimate == 0 || !(fabs(finding.estimate) >= least)) {
        return finding;
    }
    if (!finding.is_tested) {
        finding.verdict = PD_SUSPECT;
    } else if (is_witnessed(&question, &total)) {
        finding.verdict = total.change > 0 ? PD_REGRESSED : PD_IMPROVED;
    }
    return finding;
}
