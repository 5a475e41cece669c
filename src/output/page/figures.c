#include "compare/outline.h"
#include "output/page/selection.h"

typedef PD_ARRAY(struct pd_figures) figure_list;

static void write_sides(struct pd_fields *fields, const struct pd_study *study, figure_list *figures) {
    PD_RESERVE(*figures, 1);
    pd_fields_open_list(fields, "sides");
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_cost *first = &figures->items->sides[side];
        pd_fields_open(fields, NULL);
        pd_block_column(fields, "self", &first->self, figures->count, sizeof *figures->items);
        pd_block_column(fields, "total", &first->total, figures->count, sizeof *figures->items);
        pd_block_column(fields, "calls", &first->calls, figures->count, sizeof *figures->items);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

static void write_totals(struct pd_fields *fields, const struct pd_study *study) {
    pd_fields_open_list(fields, "totals");
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        pd_fields_open_list(fields, NULL);
        for (size_t side = 0; side < study->side_count; side++) {
            pd_fields_number(fields, NULL, pd_overall_figure((struct pd_selection){study, metric}, side));
        }
        pd_fields_close_list(fields);
    }
    pd_fields_close_list(fields);
}

static void write_identities(struct pd_fields *fields, const struct pd_study *study, pd_ids rows) {
    pd_fields_open_list(fields, "presence");
    PD_EACH (row, rows) {
        pd_fields_string(fields, NULL, study->side_count == 2 ? pd_row_presence(study, *row) : "both");
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "former_name");
    PD_EACH (row, rows) {
        pd_block_text(fields, NULL,
                      study->rows.items[*row].is_renamed ? pd_former_text(study, *row).name : pd_text_of(""));
    }
    pd_fields_close_list(fields);
}

static void write_rows(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_figures *all = pd_row_figures(shown->selection);
    figure_list figures = {0};
    PD_EACH (row, shown->ranked) {
        PD_PUSH(figures, all[*row]);
    }
    pd_fields_open(fields, "rows");
    pd_block_ids(fields, "id", shown->ranked, shown->ids);
    write_identities(fields, shown->selection.study, shown->ranked);
    write_sides(fields, shown->selection.study, &figures);
    pd_fields_close(fields);
    PD_RELEASE(figures);
}

/* In the order of their callers, which compresses well. */
static void write_edges(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_study *study = shown->selection.study;
    const struct pd_row_edges *edges = pd_row_edges(shown->selection);
    figure_list figures = {0};
    pd_ids callers = {0};
    pd_ids callees = {0};
    for (pd_id row = 0; row < study->rows.count; row++) {
        PD_EACH_EDGE(id, edges->callees, row) {
            const struct pd_row_edge *edge = &edges->all.items[*id];
            struct pd_figures told = edge->figures;
            for (size_t side = 0; side < study->side_count; side++) {
                told.sides[side] = (struct pd_cost){PD_UNKNOWN, pd_row_edge_cost(edge, side), told.sides[side].calls};
            }
            PD_PUSH(callers, edge->caller);
            PD_PUSH(callees, edge->callee);
            PD_PUSH(figures, told);
        }
    }
    pd_fields_open(fields, "edges");
    pd_block_ids(fields, "caller", callers, shown->ids);
    pd_block_ids(fields, "callee", callees, shown->ids);
    write_sides(fields, study, &figures);
    pd_fields_close(fields);
    PD_RELEASE(callers);
    PD_RELEASE(callees);
    PD_RELEASE(figures);
}

/* Each run's value, for as many of the top rows as the budget allows. That is all rows, unless there are very many
 * runs. */
static void write_runs(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_study *study = shown->selection.study;
    size_t metric = shown->selection.metric;
    size_t runs = pd_study_runs(study);
    size_t affordable = runs > study->side_count ? shown->budget.run_values / runs : 0;
    double *costs = PD_NEW(double, runs);
    double *overalls = pd_run_overalls(study, metric);
    double *conversions = pd_run_conversions(study, metric);
    pd_fields_open(fields, "runs");
    pd_block_column(fields, "overall", overalls, runs, sizeof *overalls);
    for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
        pd_fields_open_list(fields, scope == PD_SELF ? "self" : "total");
        for (size_t i = 0; i < shown->ranked.count && i < affordable; i++) {
            memset(costs, 0, runs * sizeof *costs);
            pd_add_row_runs(study, metric, shown->ranked.items[i], scope, conversions, costs);
            pd_block_column(fields, NULL, costs, runs, sizeof *costs);
        }
        pd_fields_close_list(fields);
    }
    pd_fields_close(fields);
    free(conversions);
    free(overalls);
    free(costs);
}

void pd_describe_figures(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_study *study = shown->selection.study;
    write_totals(fields, study);
    write_rows(fields, shown);
    write_runs(fields, shown);
    /* Only a call graph needs its edges written. For stacks, the page derives them from the tree. */
    if (!study->sides[0].outermost || !study->sides[study->side_count - 1].outermost) {
        write_edges(fields, shown);
    }
}
