/* The call tree: indented for people, nested in JSON, and with a depth column in CSV. */
#include "output/data/document.h"
#include "output/text/phrases.h"

enum { DEEPEST_INDENT = 24 };

static void write_table(const struct pd_listing *listing, const struct pd_study *study, const struct pd_tree *tree,
                        const bool *kept) {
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

static void write_node(struct pd_fields *fields, const struct pd_listed_rows *rows, const struct pd_tree_node *node) {
    struct pd_figures figures = pd_tree_figures(node);
    pd_fields_open_row(fields);
    pd_document_reference(fields, rows->study, rows->ranking.ranks, node->row);
    pd_document_figures(fields, rows->study, &figures, false);
    if (pd_fields_are_json(fields)) {
        pd_fields_open_list(fields, "children");
    } else {
        pd_fields_number(fields, "depth", node->depth);
        pd_fields_close_row(fields);
    }
}

static void close_nodes(struct pd_fields *fields, uint32_t *open, uint32_t staying) {
    for (; pd_fields_are_json(fields) && *open > staying; --*open) {
        pd_fields_close_list(fields);
        pd_fields_close_row(fields);
    }
}

void pd_write_tree(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_tree *tree,
                   const bool *kept) {
    if (pd_listing_is_for_people(listing)) {
        write_table(listing, rows->study, tree, kept);
        return;
    }
    struct pd_fields fields = pd_document_start(listing, rows->study);
    if (pd_fields_are_json(&fields)) {
        pd_fields_bool(&fields, "estimated", tree->is_estimated);
        pd_fields_number(&fields, "cut_at_depth", tree->cut_at_depth ? tree->cut_at_depth : PD_UNKNOWN);
    } else {
        write_node(&fields, rows, &tree->nodes.items[0]);
    }
    pd_document_start_rows(&fields, "roots");
    uint32_t open = 0;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        if (kept[i]) {
            close_nodes(&fields, &open, tree->nodes.items[i].depth - 1);
            write_node(&fields, rows, &tree->nodes.items[i]);
            open = tree->nodes.items[i].depth;
        }
    }
    close_nodes(&fields, &open, 0);
    pd_document_finish(&fields);
}
