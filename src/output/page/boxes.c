/* The block with one tree of boxes, in preorder. */
#include "output/page/blocks.h"
#include "output/svg/palette.h"

enum { DEEPEST_LEVEL = 10000 };

enum column { ROW, DEPTH, SELF, TOTAL, WIDTH, COLOR };

struct sheet {
    struct pd_fields *fields;
    const struct pd_flames *flames;
    pd_ids kept;
};

/* Net changes are fractions, whose further digits would be most of the file. */
static double round_for_page(double width) {
    double factor = width == floor(width) ? 1 : pow(10, fmax(0, 6 - floor(log10(width))));
    return isfinite(factor) ? round(width * factor) / factor : width;
}

/* `index` is a side or an extent, for the columns that have one of each. */
static double value_of(const struct pd_flames *flames, pd_id at, enum column column, size_t index) {
    const struct pd_tree_node *node = &flames->tree.nodes.items[at];
    switch (column) {
    case ROW:
        return at ? (double)node->row : -1;
    case DEPTH:
        return node->depth;
    case SELF:
        return node->self[index];
    case TOTAL:
        return node->total[index];
    case WIDTH:
        return round_for_page(flames->extents[index][at]);
    default:
        return pd_box_color(flames, at, (enum pd_extent)index);
    }
}

static void write_column(const struct sheet *sheet, const char *name, enum column column, size_t index) {
    const struct pd_flames *flames = sheet->flames;
    bool repeats_totals = column == WIDTH && index <= PD_EXTENT_HEAD && !flames->has_negative_costs;
    bool repeats_base = column == COLOR && index == PD_EXTENT_HEAD;
    if (repeats_totals || repeats_base || (column == SELF && flames->is_reversed)) {
        pd_fields_string(sheet->fields, name, NULL);
        return;
    }
    pd_fields_open_list(sheet->fields, name);
    PD_EACH (node, sheet->kept) {
        pd_fields_number(sheet->fields, NULL, value_of(flames, *node, column, index));
    }
    pd_fields_close_list(sheet->fields);
}

static void write_columns(const struct sheet *sheet, const char *name, enum column column, size_t count) {
    pd_fields_open_list(sheet->fields, name);
    for (size_t index = 0; index < count; index++) {
        write_column(sheet, NULL, column, index);
    }
    pd_fields_close_list(sheet->fields);
}

void pd_describe_flames(struct pd_fields *fields, const struct pd_flames *flames, size_t budget) {
    struct sheet sheet = {fields, flames};
    struct pd_pruning pruning = pd_flames_prune(flames, budget, DEEPEST_LEVEL);
    uint32_t cut_at_depth = flames->tree.cut_at_depth;
    size_t too_thin = 0;
    for (pd_id node = 0; node < flames->tree.nodes.count; node++) {
        if (pd_flames_keep(flames, pruning, node)) {
            PD_PUSH(sheet.kept, node);
        } else if (flames->tree.nodes.items[node].depth > DEEPEST_LEVEL) {
            cut_at_depth = DEEPEST_LEVEL;
        } else {
            too_thin += pruning.least_width > 0;
        }
    }
    pd_fields_bool(fields, "estimated", flames->tree.is_estimated);
    pd_fields_bool(fields, "has_negative_costs", flames->has_negative_costs);
    pd_fields_number(fields, "drift", flames->drift);
    pd_fields_number(fields, "run_size", flames->run_size);
    pd_fields_number(fields, "cut_at_depth", cut_at_depth);
    pd_fields_number(fields, "pruned_count", (double)too_thin);
    pd_fields_number(fields, "pruned_width", pruning.least_width);
    write_column(&sheet, "row", ROW, 0);
    write_column(&sheet, "depth", DEPTH, 0);
    write_columns(&sheet, "self", SELF, flames->study->side_count);
    write_columns(&sheet, "total", TOTAL, flames->study->side_count);
    write_columns(&sheet, "width", WIDTH, flames->extent_count);
    write_columns(&sheet, "color", COLOR, flames->extent_count);
    PD_RELEASE(sheet.kept);
}
