/* The block with one metric's costs on one thread, or on all. */
#include "output/page/blocks.h"
#include "query/lines.h"

typedef PD_ARRAY(struct pd_figures) figure_list;

static bool has_cost(const struct pd_figures *figures) {
    const struct pd_cost *sides = figures->sides;
    return fabs(sides[0].self) > 0 || fabs(sides[0].total) > 0 || sides[0].calls > 0 || fabs(sides[1].self) > 0 ||
           fabs(sides[1].total) > 0 || sides[1].calls > 0;
}

static void write_ids(struct pd_fields *fields, const char *name, pd_ids ids) {
    pd_fields_open_list(fields, name);
    PD_EACH (id, ids) {
        pd_fields_number(fields, NULL, *id);
    }
    pd_fields_close_list(fields);
}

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

static void write_rows(struct pd_fields *fields, struct pd_selection selection) {
    const struct pd_figures *all = pd_row_figures(selection);
    figure_list figures = {0};
    pd_ids rows = {0};
    for (pd_id row = 0; row < selection.study->rows.count; row++) {
        if (!selection.thread.size || has_cost(&all[row])) {
            PD_PUSH(rows, row);
            PD_PUSH(figures, all[row]);
        }
    }
    pd_fields_open(fields, "rows");
    write_ids(fields, "row", rows);
    write_sides(fields, selection.study, &figures);
    pd_fields_close(fields);
    PD_RELEASE(rows);
    PD_RELEASE(figures);
}

/* In the order of their callers, which compresses well. */
static void write_edges(struct pd_fields *fields, struct pd_selection selection) {
    const struct pd_row_edges *edges = pd_row_edges(selection);
    figure_list figures = {0};
    pd_ids callers = {0};
    pd_ids callees = {0};
    for (pd_id row = 0; row < selection.study->rows.count; row++) {
        PD_EACH_EDGE(id, edges->callees, row) {
            const struct pd_row_edge *edge = &edges->all.items[*id];
            if (has_cost(&edge->figures)) {
                PD_PUSH(callers, edge->caller);
                PD_PUSH(callees, edge->callee);
                PD_PUSH(figures, edge->figures);
            }
        }
    }
    pd_fields_open(fields, "edges");
    write_ids(fields, "caller", callers);
    write_ids(fields, "callee", callees);
    write_sides(fields, selection.study, &figures);
    pd_fields_close(fields);
    PD_RELEASE(callers);
    PD_RELEASE(callees);
    PD_RELEASE(figures);
}

static void write_lines(struct pd_fields *fields, struct pd_selection selection, size_t side) {
    pd_fields_open_list(fields, NULL);
    const struct pd_side_lines *lines = pd_side_lines(selection, side);
    PD_EACH (line, lines->all) {
        if (!line->line || !pd_has_cost(line->cost)) {
            continue;
        }
        pd_fields_open_list(fields, NULL);
        pd_fields_number(fields, NULL, line->row);
        pd_fields_optional_text(fields, NULL, line->file);
        pd_fields_number(fields, NULL, line->line);
        pd_fields_number(fields, NULL, line->cost.self);
        pd_fields_number(fields, NULL, line->cost.total);
        pd_fields_close_list(fields);
    }
    pd_fields_close_list(fields);
}

void pd_describe_costs(struct pd_fields *fields, struct pd_selection selection) {
    pd_fields_open_list(fields, "totals");
    for (size_t side = 0; side < selection.study->side_count; side++) {
        pd_fields_number(fields, NULL, pd_overall_figure(selection, side));
    }
    pd_fields_close_list(fields);
    write_rows(fields, selection);
    write_edges(fields, selection);
    pd_fields_open_list(fields, "lines");
    for (size_t side = 0; side < selection.study->side_count; side++) {
        write_lines(fields, selection, side);
    }
    pd_fields_close_list(fields);
}
