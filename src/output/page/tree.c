#include "compare/flames.h"
#include "output/page/selection.h"

/* A tree estimated from a call graph gets fewer boxes, since most are thin paths that may never have run. */
enum { DEEPEST_LEVEL = 10000, MOST_ESTIMATED_BOXES = 100000 };

/* Columns by box, in preorder. */
struct columns {
    pd_ids rows;
    pd_ids depths;
    pd_doubles selves[2];
    pd_doubles pruned[2]; /* the cost of the box's callees that were left out */
    uint32_t cut_at_depth;
    size_t too_thin;
};

static struct columns keep_boxes(const struct pd_flames *flames, struct pd_pruning pruning) {
    const struct pd_tree_node *nodes = flames->tree.nodes.items;
    struct columns columns = {0};
    pd_id *places = pd_ids_new(flames->tree.nodes.count);
    for (pd_id at = 0; at < flames->tree.nodes.count;) {
        const struct pd_tree_node *node = &nodes[at];
        if (pd_flames_keep(flames, pruning, at)) {
            places[at++] = (pd_id)columns.rows.count;
            PD_PUSH(columns.rows, node->row);
            PD_PUSH(columns.depths, node->depth);
            for (size_t side = 0; side < 2; side++) {
                PD_PUSH(columns.selves[side], isnan(node->self[side]) ? 0 : node->self[side]);
                PD_PUSH(columns.pruned[side], 0);
            }
            continue;
        }
        for (size_t side = 0; side < 2; side++) {
            columns.pruned[side].items[places[node->parent]] += isnan(node->total[side]) ? 0 : node->total[side];
        }
        if (node->depth > DEEPEST_LEVEL) {
            columns.cut_at_depth = DEEPEST_LEVEL;
        } else if (pruning.least_width > 0) {
            columns.too_thin += node->end - at;
        }
        at = node->end;
    }
    free(places);
    return columns;
}

/* Also releases `sides`. */
static void write_sides(struct pd_fields *fields, const char *name, pd_doubles sides[2], size_t count) {
    pd_fields_open_list(fields, name);
    for (size_t side = 0; side < count; side++) {
        pd_block_column(fields, NULL, sides[side].items, sides[side].count, sizeof(double));
    }
    pd_fields_close_list(fields);
    PD_RELEASE(sides[PD_BASE]);
    PD_RELEASE(sides[PD_HEAD]);
}

void pd_describe_tree(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    size_t side_count = shown->selection.study->side_count;
    struct pd_flames flames =
        pd_flames_build(shown->selection, shown->findings ? shown->findings->comparison : NULL, false, 0);
    size_t budget = shown->budget.boxes;
    budget = flames.tree.is_estimated && budget > MOST_ESTIMATED_BOXES ? MOST_ESTIMATED_BOXES : budget;
    struct pd_pruning pruning = pd_flames_prune(&flames, budget, DEEPEST_LEVEL);
    struct columns columns = keep_boxes(&flames, pruning);
    pd_fields_open(fields, "tree");
    pd_fields_bool(fields, "estimated", flames.tree.is_estimated);
    pd_fields_number(fields, "cut_at_depth", columns.cut_at_depth);
    pd_fields_number(fields, "pruned_count", (double)columns.too_thin);
    pd_fields_number(fields, "pruned_width", pruning.least_width);
    pd_flames_release(&flames);
    pd_block_ids(fields, "id", columns.rows, shown->ids);
    pd_block_ids(fields, "depth", columns.depths, NULL);
    write_sides(fields, "self", columns.selves, side_count);
    write_sides(fields, "pruned", columns.pruned, columns.too_thin || columns.cut_at_depth ? side_count : 0);
    pd_fields_close(fields);
    PD_RELEASE(columns.rows);
    PD_RELEASE(columns.depths);
}
