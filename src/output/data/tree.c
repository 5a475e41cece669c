/* The call tree: nested in JSON, and with a depth column in CSV. */
#include "output/data/document.h"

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

void pd_write_tree_data(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_tree *tree,
                        const bool *kept) {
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
