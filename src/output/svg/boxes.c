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
    bool is_hidden;
};

static double width_of(const struct pd_drawing *drawing, enum pd_extent extent, pd_id node) {
    return drawing->flames->extents[extent][node] * drawing->scale;
}

static bool is_drawn(const struct pd_drawing *drawing, double width, pd_id node) {
    return width > 0 && (node == 0 || width >= drawing->options->least_box_width);
}

uint32_t pd_count_box_rows(const struct pd_drawing *drawing, enum pd_extent extent, double least_width) {
    const struct pd_tree *tree = &drawing->flames->tree;
    uint32_t rows = 0;
    for (pd_id at = 0; at < tree->nodes.count;) {
        const struct pd_tree_node *node = &tree->nodes.items[at];
        double width = width_of(drawing, extent, at);
        bool is_seen = is_drawn(drawing, width, at) && width >= least_width;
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
        if (*pd_flames_tag(flames, box.node)) {
            pd_buffer_format(into, "\n%s", pd_flames_tag(flames, box.node));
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

/* In the graph of changes, a function can have a box among the rises and one among the falls. Only the larger shows its
 * net figure. */
static void add_figures(pd_buffer *into, const struct pd_drawing *drawing, struct box box, unsigned color) {
    const struct pd_flames *flames = drawing->flames;
    double change = flames->comparison ? pd_flames_change(flames, box.node) : 0;
    const char *net = box.node && flames->drift != 1 ? " net" : "";
    if (box.extent < PD_EXTENT_GAIN) {
        add(into, pd_amount(flames->tree.nodes.items[box.node].total[box.extent], drawing->unit).text);
        if (flames->comparison && color != PD_STRONGEST_SHADE && color != PD_MOVED_COLOR) {
            pd_buffer_format(into, " (%s%s)", pd_change(change, drawing->unit).text, net);
        }
    } else if ((box.node || flames->drift == 1) && (box.extent == PD_EXTENT_GAIN ? change > 0 : change < 0)) {
        pd_buffer_format(into, "%s%s", pd_change(change, drawing->unit).text, net);
    }
}

static void add_box(struct pd_drawing *drawing, struct box box, pd_buffer *figure) {
    const struct pd_tree_node *node = &drawing->flames->tree.nodes.items[box.node];
    unsigned color = pd_box_color(drawing->flames, box.node, box.extent);
    const char *tag = pd_flames_tag(drawing->flames, box.node);
    pd_buffer *into = &drawing->canvas.markup;
    figure->count = 0;
    add_figures(figure, drawing, box, color);
    pd_add_attribute(into, "<g class=\"c", color);
    add(into, box.width < 3 ? " thin" : "");
    pd_add_attribute(into, box.is_hidden ? " hidden\" data-nodes=\"" : "\" data-nodes=\"", box.node);
    pd_add_attribute(into, " ", node->end);
    pd_add_attribute(into, " ", node->depth);
    add(into, *tag ? "\" data-tag=\"" : "");
    add(into, tag);
    add(into, "\" data-figure=\"");
    add(into, pd_buffer_string(figure));
    add(into, "\">");
    add_tooltip(drawing, box);
    pd_finish_box(&drawing->canvas, (struct pd_box){box.x, box.y, box.width, color, name_of(drawing, box.node),
                                                    pd_buffer_string(figure), tag});
}

void pd_draw_boxes(struct pd_drawing *drawing, enum pd_extent extent, double left, uint32_t rows, FILE *out) {
    static const char *const NAMES[PD_EXTENT_COUNT] = {"base", "head", "gain", "loss"};
    const struct pd_tree *tree = &drawing->flames->tree;
    bool is_inverted = drawing->options->is_inverted;
    pd_buffer *into = &drawing->canvas.markup;
    int step = is_inverted ? PD_SVG_ROW_HEIGHT : -PD_SVG_ROW_HEIGHT;
    double root_y = drawing->canvas.y + (is_inverted ? 0 : PD_CUT_HEIGHT + (rows - 1.0) * PD_SVG_ROW_HEIGHT);
    double cut_y = drawing->canvas.y + 2 + (is_inverted ? (double)rows * PD_SVG_ROW_HEIGHT : 0);
    pd_buffer_format(into, "<g class=\"graph\" id=\"%s\" data-rows=\"%u %.0f %d %.0f\">\n",
                     drawing->flames->comparison ? NAMES[extent] : "profile", rows, root_y, step, cut_y);
    double *next_x = PD_NEW(double, pd_count_box_rows(drawing, extent, 0) + 2); /* by depth */
    pd_buffer figure = {0};
    pd_buffer cuts = {0};
    next_x[0] = left;
    for (pd_id at = 0; at < tree->nodes.count;) {
        const struct pd_tree_node *node = &tree->nodes.items[at];
        bool is_hidden = node->depth >= rows;
        struct box box = {at,
                          extent,
                          next_x[node->depth],
                          root_y + (is_hidden ? 0 : (double)node->depth * step),
                          width_of(drawing, extent, at),
                          is_hidden};
        next_x[node->depth] += box.width;
        if (!is_drawn(drawing, box.width, at)) {
            drawing->leaves_out_boxes |= box.width > 0;
            at = node->end;
            continue;
        }
        add_box(drawing, box, &figure);
        if (node->depth == rows) {
            pd_buffer_format(&cuts, "M%.1f %.0fh%.1f", box.x, cut_y, box.width);
        }
        next_x[node->depth + 1] = box.x;
        at++;
        if (into->count >= FLUSHED_AT) {
            fwrite(into->items, 1, into->count, out);
            into->count = 0;
        }
    }
    pd_buffer_format(into, "</g>\n<path class=\"cut\" d=\"%s\"/>\n", pd_buffer_string(&cuts));
    PD_RELEASE(cuts);
    PD_RELEASE(figure);
    free(next_x);
}
