/* Each function between its callers and its callees. */
#include "output/text/phrases.h"

enum { MOST_EDGES = 12 };

static void add_edges(struct pd_grid *grid, const struct pd_figure_columns *columns, const struct pd_listed_rows *rows,
                      const struct pd_row_edges *edges, pd_id row, bool to_callers) {
    pd_ids sorted = {0};
    pd_sort_edges(rows->study, edges, row, to_callers, &sorted);
    bool lists_all = grid->listing->limit == SIZE_MAX || rows->shown.count + rows->left_out == 1;
    size_t count = lists_all || sorted.count < MOST_EDGES ? sorted.count : MOST_EDGES;
    const char *noun = to_callers ? "caller" : "callee";
    for (size_t i = 0; i < count; i++) {
        const struct pd_row_edge *edge = &edges->all.items[sorted.items[i]];
        pd_add_figure_cells(grid, columns, &edge->figures);
        pd_grid_indent(grid, 1);
        pd_grid_say(grid, "%s  ", noun);
        pd_say_distinct_row(grid, rows->study, to_callers ? edge->caller : edge->callee);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
    }
    if (count < sorted.count) {
        pd_grid_say(grid, "%zu more %s%s", sorted.count - count, noun, pd_plural(sorted.count - count));
        pd_grid_end_note(grid);
    }
    PD_RELEASE(sorted);
}

void pd_write_calls_table(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                          const struct pd_row_edges *edges) {
    const struct pd_study *study = rows->study;
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, pd_study_is_estimated(study));
    pd_grid_say(&grid, "A caller's row gives the function's cost when called from that caller. A callee's row gives "
                       "the cost of the function's calls to it.");
    pd_grid_end_paragraph(&grid, PD_TONE_FAINT);
    struct pd_figure_columns columns = pd_add_figure_columns(&grid, study, rows->figures);
    pd_grid_column(&grid, pd_row_noun(study), PD_COLUMN_NAMES);
    PD_EACH (row, rows->shown) {
        if (row != rows->shown.items) {
            pd_grid_end_note(&grid);
        }
        add_edges(&grid, &columns, rows, edges, *row, true);
        pd_add_figure_cells(&grid, &columns, &rows->figures[*row]);
        pd_say_row(&grid, study, *row, true);
        pd_grid_end_cell(&grid, PD_TONE_STRONG);
        add_edges(&grid, &columns, rows, edges, *row, false);
    }
    pd_grid_end_table(&grid);
    pd_write_left_out(&grid, study, rows->left_out, NULL);
    pd_grid_release(&grid);
}
