#include "compare/overall.h"

#include "stats/overall.h"

/* Measured run times and exact counts can be tested directly, without indicators. */
static bool needs_indicators(struct pd_selection selection) {
    return !pd_selected_metric(selection)->is_calibrated && pd_selected_metric(selection)->kind != PD_KIND_EXACT;
}

pd_ids pd_find_indicators(const struct pd_tests *whole, const struct pd_moves *moves) {
    pd_ids rows = {0};
    for (pd_id row = 0; row < whole->selection.study->rows.count && needs_indicators(whole->selection); row++) {
        const struct pd_test *self = &whole->rows[row][PD_SELF];
        if (self->is_tested && !pd_verdict_is_confirmed(self->verdict) && moves->rows[row].move == PD_NONE) {
            PD_PUSH(rows, row);
        }
    }
    return rows;
}

/* By run. Also gives the change in full precision. */
static double *find_totals(struct pd_selection selection, struct pd_allowance allowance, double *change) {
    const struct pd_study *study = selection.study;
    double *totals = pd_run_overalls(study, selection.metric);
    double *conversions = pd_run_conversions(study, selection.metric);
    for (size_t run = 0; run < pd_study_runs(study); run++) {
        conversions[run] *= -1;
        totals[run] -= run < study->sides[PD_BASE].runs ? 0 : allowance.rise;
    }
    *change =
        pd_difference(pd_overall_figure(selection, PD_BASE), pd_overall_figure(selection, PD_HEAD)) - allowance.rise;
    for (pd_id row = 0; allowance.rows && row < study->rows.count; row++) {
        if (allowance.rows[row]) {
            pd_add_row_runs(study, selection.metric, row, PD_SELF, conversions, totals);
            *change -= pd_figures_delta(&pd_row_figures(selection)[row]).self;
        }
    }
    free(conversions);
    return totals;
}

struct pd_test pd_judge_overall(struct pd_selection selection, const pd_ids *indicators, struct pd_allowance allowance,
                                const struct pd_parameters *parameters) {
    const struct pd_study *study = selection.study;
    const struct pd_study_metric *metric = pd_selected_metric(selection);
    const struct pd_matrix *whole = pd_run_costs(study->whole, metric->tested_on)->matrices[PD_SELF];
    PD_ARRAY(struct pd_summary) summaries = {0};
    PD_EACH (row, *indicators) {
        if (!(allowance.rows && study == study->whole && allowance.rows[*row])) {
            PD_PUSH(summaries, pd_summarise_feature(whole, *row, NULL));
        }
    }
    double change;
    double *totals = find_totals(selection, allowance, &change);
    struct pd_overall_data data = {.totals = totals,
                                   .runs = {study->sides[PD_BASE].runs, study->sides[PD_HEAD].runs},
                                   .sample_cost = metric->is_calibrated ? 0 : whole->sample_cost,
                                   .indicators = summaries.items,
                                   .indicator_count = summaries.count};
    struct pd_test test = pd_test_overall(data, parameters);
    free(totals);
    PD_RELEASE(summaries);
    test.estimate = change;
    /* If nearly everything was left out, the rest is only a rounding error. */
    if (change == 0 || !(fabs(change) >= 1e-6 * fabs(pd_overall_figure(selection, PD_BASE)))) {
        test.verdict = PD_NO_EVIDENCE;
    }
    return test;
}
