/* The call tree, indented. */
#include "output/text/phrases.h"

enum { DEEPEST_INDENT = 24 };

void pd_write_tree_table(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                         const struct pd_tree *tree, const bool *kept) {
    const struct pd_study *study = rows->study;
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, tree->is_estimated);
    struct pd_figure_columns columns = pd_add_figure_columns(&grid, study, NULL);
    pd_grid_column(&grid, pd_row_noun(study), PD_COLUMN_NAMES);
    size_t left_out = 0;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const struct pd_tree_node *node = &tree->nodes.items[i];
        if (!kept[i]) {
            left_out++;
            continue;
        }
        struct pd_figures figures = pd_tree_figures(node);
        pd_add_figure_cells(&grid, &columns, &figures);
        pd_grid_indent(&grid, node->depth > DEEPEST_INDENT ? DEEPEST_INDENT : node->depth - 1);
        if (node->depth > DEEPEST_INDENT) {
            pd_grid_say(&grid, "%u: ", node->depth);
        }
        pd_say_distinct_row(&grid, study, node->row);
        pd_grid_end_cell(&grid, PD_TONE_PLAIN);
    }
    pd_grid_end_table(&grid);
    if (tree->cut_at_depth) {
        pd_grid_say(&grid, "The reversed tree is too large to build whole; it stops at depth %u.", tree->cut_at_depth);
        pd_grid_end_paragraph(&grid, PD_TONE_DOUBTFUL);
    }
    pd_write_left_out(&grid, study, left_out, "node");
    pd_grid_release(&grid);
}
