/* The part with what holds for a metric over all threads: verdicts, their explanations, and each run's costs. */
#include "output/diff.h"
#include "output/page/parts.h"
#include "output/svg/palette.h"

enum { MOST_FINDINGS = 200, MOST_UNCONFIRMED = 5, MOST_RUN_VALUES = 1000000 };

static void write_findings(struct pd_fields *fields, const struct pd_comparison *comparison, pd_ids ranked) {
    pd_id *rows_as_ids = pd_ids_new(ranked.count);
    struct pd_diff diff = {.comparison = comparison, .ranking.ranks = rows_as_ids};
    size_t unconfirmed = 0;
    PD_EACH (row, ranked) {
        rows_as_ids[*row] = *row;
        enum pd_standing standing = pd_row_standing(comparison, *row);
        if (standing == PD_CHANGED ? unconfirmed++ < MOST_UNCONFIRMED : standing >= PD_MOVED_UNCONFIRMED) {
            PD_PUSH(diff.shown, *row);
        }
    }
    diff.left_out = diff.shown.count > MOST_FINDINGS ? diff.shown.count - MOST_FINDINGS : 0;
    diff.shown.count -= diff.left_out;
    diff.paths = pd_find_paths(comparison, diff.shown.items, diff.shown.count);
    pd_fields_number(fields, "findings_left_out", (double)diff.left_out);
    pd_fields_open_list(fields, "findings");
    PD_EACH (row, diff.shown) {
        pd_fields_open(fields, NULL);
        pd_document_change(fields, &diff, *row);
        pd_fields_bool(fields, "is_spread", diff.paths[*row].is_spread);
        pd_fields_bool(fields, "speaks_for_callees", pd_row_standing(comparison, *row) == PD_CONFIRMED_BELOW);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_paths_free(comparison, diff.paths);
    PD_RELEASE(diff.shown);
    free(rows_as_ids);
}

static void write_judgements(struct pd_fields *fields, const struct pd_comparison *comparison, enum pd_cost_part part) {
    size_t count = comparison->study->rows.count;
    const struct pd_finding *first = &comparison->changes->findings[part];
    pd_fields_open(fields, part == PD_SELF ? "self" : "total");
    pd_fields_open_list(fields, "verdict");
    for (size_t row = 0; row < count; row++) {
        pd_fields_string(fields, NULL, pd_verdict_name(comparison->changes[row].findings[part].verdict));
    }
    pd_fields_close_list(fields);
    /* Without verdicts, the page shows raw changes. */
    count = comparison->noise.can_confirm ? count : 0;
    pd_part_column(fields, "estimate", &first->estimate, count, sizeof *comparison->changes);
    pd_part_column(fields, "margin", &first->margin, count, sizeof *comparison->changes);
    pd_fields_close(fields);
}

static void write_comparison(struct pd_fields *fields, const struct pd_comparison *comparison, pd_ids ranked) {
    pd_fields_open(fields, "comparison");
    pd_document_overall(fields, comparison);
    pd_fields_bool(fields, "overall_is_tested", comparison->overall.is_tested);
    pd_fields_bool(fields, "can_confirm", comparison->noise.can_confirm);
    pd_fields_bool(fields, "is_exact", comparison->noise.is_exact);
    pd_fields_open_list(fields, "legend");
    for (unsigned color = 0; color < PD_SHADE_COLORS; color++) {
        pd_fields_string(fields, NULL, pd_legend_label(comparison, color).text);
    }
    pd_fields_close_list(fields);
    double *factors = pd_equal_speed_factors(comparison);
    size_t runs = comparison->study->sides[PD_BASE].runs + comparison->study->sides[PD_HEAD].runs;
    pd_part_column(fields, "equal_speed_factors", factors, factors ? runs : 0, sizeof *factors);
    free(factors);
    write_findings(fields, comparison, ranked);
    write_judgements(fields, comparison, PD_SELF);
    write_judgements(fields, comparison, PD_TOTAL);
    pd_fields_close(fields);
}

/* For the first rows of the ranking: all of them, unless there are very many runs. */
static void write_runs(struct pd_fields *fields, struct pd_selection selection, pd_ids ranked) {
    const struct pd_study *study = selection.study;
    size_t runs = study->sides[PD_BASE].runs + study->sides[PD_HEAD].runs;
    size_t affordable = runs > study->side_count ? MOST_RUN_VALUES / runs / study->metrics.count : 0;
    double *costs = PD_NEW(double, runs);
    pd_fields_open_list(fields, "run_totals");
    for (size_t side = 0; side < study->side_count; side++) {
        PD_EACH (run, pd_selected_metric(selection)->runs[side]) {
            pd_fields_number(fields, NULL, run->overall);
        }
    }
    pd_fields_close_list(fields);
    for (enum pd_cost_part part = PD_SELF; part <= PD_TOTAL; part++) {
        pd_fields_open_list(fields, part == PD_SELF ? "self_runs" : "total_runs");
        for (size_t i = 0; i < ranked.count && i < affordable; i++) {
            pd_row_run_figures(study, selection.metric, ranked.items[i], part, costs);
            pd_part_column(fields, NULL, costs, runs, sizeof *costs);
        }
        pd_fields_close_list(fields);
    }
    free(costs);
}

void pd_describe_metric(struct pd_fields *fields, struct pd_selection selection,
                        const struct pd_comparison *comparison) {
    struct pd_ranking ranking;
    if (comparison) {
        ranking = pd_rank_changes(comparison, SIZE_MAX);
        write_comparison(fields, comparison, ranking.rows);
    } else {
        struct pd_figures *figures = pd_row_figures(selection);
        ranking = pd_rank_by_figures(selection.study, figures, PD_SORT_SELF, SIZE_MAX);
        pd_fields_string(fields, "comparison", NULL);
        free(figures);
    }
    pd_fields_open_list(fields, "rank");
    for (size_t row = 0; row < ranking.rows.count; row++) {
        pd_fields_number(fields, NULL, ranking.ranks[row]);
    }
    pd_fields_close_list(fields);
    write_runs(fields, selection, ranking.rows);
    pd_ranking_release(&ranking);
}
