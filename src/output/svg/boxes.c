/* One graph's boxes, with their labels and tooltips. */
#include "base/escape.h"
#include "output/svg/drawing.h"
#include "output/svg/palette.h"

enum { FLUSHED_AT = 1 << 16 };

struct box {
    pd_id node;
    enum pd_extent extent;
    double x;
    double y;
    double width;
};

static double width_of(const struct pd_drawing *drawing, enum pd_extent extent, pd_id node) {
    return drawing->flames->extents[extent][node] * drawing->scale;
}

static bool is_drawn(const struct pd_drawing *drawing, double width, pd_id node) {
    return width > 0 && (node == 0 || width >= drawing->options->least_box_width);
}

uint32_t pd_count_box_rows(const struct pd_drawing *drawing, enum pd_extent extent) {
    const struct pd_tree *tree = &drawing->flames->tree;
    uint32_t rows = 0;
    for (pd_id at = 0; at < tree->nodes.count;) {
        const struct pd_tree_node *node = &tree->nodes.items[at];
        bool is_seen = is_drawn(drawing, width_of(drawing, extent, at), at);
        rows = is_seen && node->depth >= rows ? node->depth + 1 : rows;
        at = is_seen ? at + 1 : node->end;
    }
    return rows;
}

static void add(pd_buffer *into, const char *text) {
    pd_buffer_add(into, pd_text_of(text));
}

static struct pd_text name_of(const struct pd_drawing *drawing, pd_id node) {
    return node ? pd_row_text(drawing->flames->study, drawing->flames->tree.nodes.items[node].row).name
                : pd_text_of("all");
}

static void add_place(struct pd_drawing *drawing, pd_id row) {
    struct pd_function_text function = pd_row_text(drawing->flames->study, row);
    struct pd_text place = function.file.size ? function.file : function.module;
    if (place.size) {
        add(&drawing->canvas.markup, "\n");
        pd_escape_for_markup(&drawing->canvas.markup, place);
        if (function.line) {
            pd_buffer_format(&drawing->canvas.markup, ":%u", function.line);
        }
    }
}

static void add_change(struct pd_drawing *drawing, const char *what, const double costs[2]) {
    double change = pd_difference(costs[PD_BASE], costs[PD_HEAD]);
    pd_buffer_format(&drawing->canvas.markup, "\n%s %s → %s (%s", what, pd_amount(costs[PD_BASE], drawing->unit).text,
                     pd_amount(costs[PD_HEAD], drawing->unit).text, pd_change(change, drawing->unit).text);
    if (costs[PD_BASE] != 0 && change != 0) {
        pd_buffer_format(&drawing->canvas.markup, ", %s", pd_percent_change(100 * change / fabs(costs[PD_BASE])).text);
    }
    add(&drawing->canvas.markup, ")");
}

static void add_tooltip(struct pd_drawing *drawing, struct box box) {
    const struct pd_flames *flames = drawing->flames;
    const struct pd_tree_node *node = &flames->tree.nodes.items[box.node];
    bool has_self = !flames->is_reversed && (node->self[PD_BASE] != 0 || node->self[PD_HEAD] != 0);
    const char *what = flames->is_reversed && box.node ? "self cost by this path" : "total";
    pd_buffer *into = &drawing->canvas.markup;
    add(into, "<title>");
    pd_escape_for_markup(into, name_of(drawing, box.node));
    if (flames->comparison) {
        add_change(drawing, what, node->total);
        if (has_self) {
            add_change(drawing, "self", node->self);
        }
        if (box.node && flames->drift != 1) {
            pd_buffer_format(into, "\nnet change %s",
                             pd_change(pd_flames_change(flames, box.node), drawing->unit).text);
        }
        enum pd_verdict verdict = pd_flames_verdict(flames, box.node);
        if (flames->comparison->can_confirm || verdict != PD_NO_EVIDENCE) {
            pd_buffer_format(into, "\nverdict: %s", pd_verdict_name(verdict));
        }
    } else {
        pd_buffer_format(into, "\n%s %s (%s)", what, pd_amount(node->total[0], drawing->unit).text,
                         pd_share(flames->extents[0][box.node] / flames->run_size).text);
        if (has_self) {
            pd_buffer_format(into, "\nself %s", pd_amount(node->self[0], drawing->unit).text);
        }
    }
    if (box.node) {
        add_place(drawing, node->row);
    }
    add(into, "</title>");
}

/* What follows the name where there is room. */
static struct pd_label figure_of(const struct pd_drawing *drawing, struct box box, unsigned color) {
    const struct pd_flames *flames = drawing->flames;
    if (box.extent >= PD_EXTENT_GAIN) {
        return pd_change((box.extent == PD_EXTENT_GAIN ? 1 : -1) * flames->extents[box.extent][box.node],
                         drawing->unit);
    }
    const double *totals = flames->tree.nodes.items[box.node].total;
    struct pd_label label = pd_amount(totals[box.extent], drawing->unit);
    if (flames->comparison && color != PD_STRONGEST_SHADE) {
        size_t used = strlen(label.text);
        snprintf(label.text + used, sizeof label.text - used, " (%.40s%s)",
                 pd_change(pd_flames_change(flames, box.node), drawing->unit).text,
                 box.node && flames->drift != 1 ? " net" : "");
    }
    return label;
}

static void add_box(struct pd_drawing *drawing, struct box box) {
    unsigned color = pd_box_color(drawing->flames, box.node, box.extent);
    struct pd_label figure = figure_of(drawing, box, color);
    pd_buffer *into = &drawing->canvas.markup;
    pd_add_attribute(into, "<g class=\"c", color);
    pd_add_attribute(into, box.width < 3 ? " thin\" data-nodes=\"" : "\" data-nodes=\"", box.node);
    pd_add_attribute(into, " ", drawing->flames->tree.nodes.items[box.node].end);
    add(into, "\" data-figure=\"");
    add(into, figure.text);
    add(into, "\">");
    add_tooltip(drawing, box);
    pd_finish_box(&drawing->canvas,
                  (struct pd_box){box.x, box.y, box.width, color, name_of(drawing, box.node), figure.text});
}

void pd_draw_boxes(struct pd_drawing *drawing, enum pd_extent extent, double left, uint32_t rows, FILE *out) {
    const struct pd_tree *tree = &drawing->flames->tree;
    double *next_x = PD_NEW(double, rows + 2); /* by depth */
    next_x[0] = left;
    for (pd_id at = 0; at < tree->nodes.count;) {
        const struct pd_tree_node *node = &tree->nodes.items[at];
        double row = drawing->options->is_inverted ? node->depth : (double)rows - 1 - node->depth;
        struct box box = {at, extent, next_x[node->depth], drawing->canvas.y + row * PD_SVG_ROW_HEIGHT,
                          width_of(drawing, extent, at)};
        next_x[node->depth] += box.width;
        if (!is_drawn(drawing, box.width, at)) {
            at = node->end;
            continue;
        }
        add_box(drawing, box);
        next_x[node->depth + 1] = box.x;
        at++;
        if (drawing->canvas.markup.count >= FLUSHED_AT) {
            fwrite(drawing->canvas.markup.items, 1, drawing->canvas.markup.count, out);
            drawing->canvas.markup.count = 0;
        }
    }
    free(next_x);
}
