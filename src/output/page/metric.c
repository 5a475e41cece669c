/* The block with what holds for a metric over all threads: verdicts, their explanations, and each run's costs. */
#include "output/data/diff.h"
#include "output/page/blocks.h"
#include "output/svg/palette.h"
#include "output/text/causes.h"
#include "output/text/wording.h"

enum { MOST_RUN_VALUES = 1000000 };

/* Regressed causes that hold less than this share of a row's rise do not account for it. */
static const double LEAST_SHARE_HELD = 0.2;

/* How a row's change of self cost relates to the causes. */
static void write_relation_to_causes(struct pd_fields *fields, const struct pd_comparison *comparison, pd_id row) {
    double change = comparison->findings[row].results[PD_SELF].estimate;
    double in_regressed = 0;
    PD_EACH (cause, comparison->causes.all) {
        double share = pd_change_in_row(&cause->rows, row) / change;
        in_regressed += cause->test.verdict == PD_REGRESSED ? share : 0;
    }
    pd_fields_bool(fields, "is_told_by_cause", pd_is_told_by_cause(comparison, row));
    pd_fields_bool(fields, "is_excused",
                   pd_shown_verdict(comparison, row) == PD_REGRESSED && in_regressed < LEAST_SHARE_HELD);
}

static void write_own_callers(struct pd_fields *fields, const struct pd_comparison *comparison, pd_ids path) {
    pd_fields_open_list(fields, "own_callers");
    for (size_t i = 0; i + 1 < path.count; i++) {
        if (comparison->causes.is_own[path.items[i]]) {
            pd_fields_number(fields, NULL, path.items[i]);
        }
    }
    pd_fields_close_list(fields);
}

static void write_findings(struct pd_fields *fields, const struct pd_findings *findings) {
    const struct pd_comparison *comparison = findings->comparison;
    pd_id *rows_as_ids = pd_ids_new(comparison->study->rows.count);
    size_t leading = 0;
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        rows_as_ids[row] = row;
        leading += comparison->findings[row].is_leading;
    }
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    pd_document_causes(fields, findings, rows_as_ids);
    pd_fields_number(fields, "call_overhead", comparison->causes.call_overhead);
    pd_say_the_rest(&words, comparison);
    pd_fields_optional_text(fields, "the_rest", pd_buffer_text(&words.text));
    pd_fields_open_list(fields, "findings");
    PD_EACH (row, findings->listed) {
        const struct pd_finding *finding = &comparison->findings[*row];
        words.text.count = 0;
        pd_say_call_change(&words, findings, *row);
        pd_fields_open(fields, NULL);
        pd_document_finding(fields, findings, rows_as_ids, *row);
        bool is_renamed = comparison->study->rows.items[*row].is_renamed;
        pd_fields_optional_text(fields, "former_name",
                                is_renamed ? pd_former_text(comparison->study, *row).name : pd_text_of(""));
        pd_fields_string(fields, "label", pd_finding_label(comparison, *row));
        pd_fields_string(fields, "scope", finding->scope == PD_SELF ? "self" : "total");
        pd_fields_bool(fields, "is_leading", finding->is_leading);
        pd_fields_bool(fields, "is_spread", findings->explanations[*row].is_spread);
        pd_fields_optional_text(fields, "call_change", pd_buffer_text(&words.text));
        write_own_callers(fields, comparison, findings->explanations[*row].rows);
        write_relation_to_causes(fields, comparison, *row);
        pd_fields_close(fields);
        leading -= finding->is_leading;
    }
    pd_fields_close_list(fields);
    pd_fields_number(fields, "findings_left_out", (double)leading);
    pd_grid_release(&words);
    free(rows_as_ids);
}

static void write_judgements(struct pd_fields *fields, const struct pd_comparison *comparison, enum pd_scope scope) {
    size_t count = comparison->study->rows.count;
    const struct pd_test *first = &comparison->findings->results[scope];
    pd_fields_open(fields, scope == PD_SELF ? "self" : "total");
    pd_fields_open_list(fields, "verdict");
    for (size_t row = 0; row < count; row++) {
        pd_fields_string(fields, NULL, pd_verdict_name(comparison->findings[row].results[scope].verdict));
    }
    pd_fields_close_list(fields);
    /* Without verdicts, the page shows raw changes. */
    count = comparison->can_confirm ? count : 0;
    pd_block_column(fields, "estimate", &first->estimate, count, sizeof *comparison->findings);
    pd_block_column(fields, "margin", &first->margin, count, sizeof *comparison->findings);
    pd_fields_close(fields);
}

static void write_comparison(struct pd_fields *fields, const struct pd_findings *findings) {
    const struct pd_comparison *comparison = findings->comparison;
    pd_fields_open(fields, "comparison");
    pd_document_overall(fields, "overall", comparison, comparison->kept.test);
    pd_fields_bool(fields, "overall_is_tested", comparison->kept.test.is_tested);
    pd_fields_bool(fields, "can_confirm", comparison->can_confirm);
    pd_fields_bool(fields, "has_intervals", comparison->has_intervals);
    pd_fields_open_list(fields, "legend");
    for (unsigned color = 0; color < PD_SHADE_COLORS; color++) {
        pd_fields_string(fields, NULL, pd_legend_label(comparison, color).text);
    }
    pd_fields_close_list(fields);
    double *factors = pd_equal_speed_factors(comparison);
    size_t runs = pd_study_runs(comparison->study);
    pd_block_column(fields, "equal_speed_factors", factors, factors ? runs : 0, sizeof *factors);
    free(factors);
    write_findings(fields, findings);
    write_judgements(fields, comparison, PD_SELF);
    write_judgements(fields, comparison, PD_TOTAL);
    pd_fields_close(fields);
}

/* For the first rows of the ranking: all of them, unless there are very many runs. */
static void write_runs(struct pd_fields *fields, struct pd_selection selection, pd_ids ranked) {
    const struct pd_study *study = selection.study;
    size_t runs = pd_study_runs(study);
    size_t affordable = runs > study->side_count ? MOST_RUN_VALUES / runs / study->metrics.count : 0;
    double *costs = PD_NEW(double, runs);
    double *overalls = pd_run_overalls(study, selection.metric);
    double *conversions = pd_run_conversions(study, selection.metric);
    pd_block_column(fields, "run_totals", overalls, runs, sizeof *overalls);
    for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
        pd_fields_open_list(fields, scope == PD_SELF ? "self_runs" : "total_runs");
        for (size_t i = 0; i < ranked.count && i < affordable; i++) {
            memset(costs, 0, runs * sizeof *costs);
            pd_add_row_runs(study, selection.metric, ranked.items[i], scope, conversions, costs);
            pd_block_column(fields, NULL, costs, runs, sizeof *costs);
        }
        pd_fields_close_list(fields);
    }
    free(conversions);
    free(overalls);
    free(costs);
}

void pd_describe_metric(struct pd_fields *fields, struct pd_selection selection, const struct pd_findings *findings,
                        const struct pd_ranking *ranking) {
    if (findings) {
        write_comparison(fields, findings);
    } else {
        pd_fields_string(fields, "comparison", NULL);
    }
    pd_fields_open_list(fields, "rank");
    for (size_t row = 0; row < ranking->rows.count; row++) {
        pd_fields_number(fields, NULL, ranking->ranks[row]);
    }
    pd_fields_close_list(fields);
    write_runs(fields, selection, ranking->rows);
}
