/* One graph's boxes, with their labels and tooltips. */
#include "base/escape.h"
#include "output/svg/drawing.h"
#include "output/svg/palette.h"

/* As in web/shared/labels.js, which labels the boxes anew after a zoom. */
static const double COLUMN_WIDTH = 6.7;
enum { LABEL_INSET = 4, FEWEST_COLUMNS = 3, FEWEST_PACKAGE_DOTS = 3, FLUSHED_AT = 1 << 16 };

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
        add(&drawing->markup, "\n");
        pd_escape_for_markup(&drawing->markup, place);
        if (function.line) {
            pd_buffer_format(&drawing->markup, ":%u", function.line);
        }
    }
}

static void add_change(struct pd_drawing *drawing, const char *what, const double costs[2]) {
    double change = pd_difference(costs[PD_BASE], costs[PD_HEAD]);
    pd_buffer_format(&drawing->markup, "\n%s %s → %s (%s", what, pd_amount(costs[PD_BASE], drawing->unit).text,
                     pd_amount(costs[PD_HEAD], drawing->unit).text, pd_change(change, drawing->unit).text);
    if (costs[PD_BASE] != 0 && change != 0) {
        pd_buffer_format(&drawing->markup, ", %s", pd_percent_change(100 * change / fabs(costs[PD_BASE])).text);
    }
    add(&drawing->markup, ")");
}

static void add_tooltip(struct pd_drawing *drawing, struct box box) {
    const struct pd_flames *flames = drawing->flames;
    const struct pd_tree_node *node = &flames->tree.nodes.items[box.node];
    bool has_self = !flames->is_reversed && (node->self[PD_BASE] != 0 || node->self[PD_HEAD] != 0);
    const char *what = flames->is_reversed && box.node ? "self cost by this path" : "total";
    pd_buffer *into = &drawing->markup;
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

/* Without the namespaces, directories or packages that neighbours tend to share. */
static struct pd_text unqualified(struct pd_text name) {
    size_t start = 0;
    for (size_t i = 0, dots = 0; i + 1 < name.size && !strchr("<( [", name.data[i]); i++) {
        if (name.data[i] == '/' || (i && name.data[i] == ':' && name.data[i - 1] == ':')) {
            start = i + 1;
            dots = 0;
        } else if (name.data[i] == '.' && ++dots >= FEWEST_PACKAGE_DOTS) {
            start = i + 1;
        }
    }
    return pd_text_after(name, start);
}

/* The longest start of valid UTF-8 that fits. */
static struct pd_text first_columns(struct pd_text text, size_t columns) {
    size_t size = 0;
    for (size_t used = 0, end = 1; end <= text.size; end++) {
        if (end == text.size || (text.data[end] & 0xc0) != 0x80) {
            used += pd_display_width(pd_text_between(text.data + size, text.data + end));
            if (used > columns) {
                break;
            }
            size = end;
        }
    }
    return pd_text_first(text, size);
}

static void add_label(struct pd_drawing *drawing, struct box box, const char *figure) {
    double room = (box.width - 2 * LABEL_INSET) / COLUMN_WIDTH;
    if (room < FEWEST_COLUMNS) {
        return;
    }
    size_t columns = (size_t)room;
    pd_buffer spelled = {0};
    pd_escape_for_terminal(&spelled, name_of(drawing, box.node));
    struct pd_text name = pd_buffer_text(&spelled);
    name = pd_display_width(name) > columns ? unqualified(name) : name;
    size_t needed = pd_display_width(name);
    pd_buffer_format(&drawing->markup, "<text x=\"%.1f\" y=\"%.1f\">", box.x + LABEL_INSET, box.y + 12.5);
    pd_escape_for_markup(&drawing->markup, needed > columns ? first_columns(name, columns - 1) : name);
    if (needed + 1 + strlen(figure) <= columns) {
        pd_buffer_format(&drawing->markup, " <tspan>%s</tspan>", figure);
    }
    add(&drawing->markup, needed > columns ? "…</text>" : "</text>");
    PD_RELEASE(spelled);
}

/* Exact enough to zoom into the thinnest box, and several times faster than printf's %f. */
static void add_pixels(pd_buffer *into, const char *before, double pixels) {
    char digits[32];
    char *start = digits + sizeof digits;
    uint64_t rest = (uint64_t)llround(pixels * 1e4);
    for (int place = -4; place <= 0 || rest; place++, rest /= 10) {
        if (place == 0) {
            *--start = '.';
        }
        *--start = (char)('0' + rest % 10);
    }
    add(into, before);
    pd_buffer_add(into, pd_text_between(start, digits + sizeof digits));
}

static void add_number(pd_buffer *into, const char *before, double number) {
    add(into, before);
    pd_add_plain_number(into, number);
}

static void add_box(struct pd_drawing *drawing, struct box box) {
    unsigned color = pd_box_color(drawing->flames, box.node, box.extent);
    struct pd_label figure = figure_of(drawing, box, color);
    pd_buffer *into = &drawing->markup;
    add_number(into, "<g class=\"c", color);
    add_number(into, box.width < 3 ? " thin\" data-nodes=\"" : "\" data-nodes=\"", box.node);
    add_number(into, " ", drawing->flames->tree.nodes.items[box.node].end);
    add(into, "\" data-figure=\"");
    add(into, figure.text);
    add(into, "\">");
    add_tooltip(drawing, box);
    add_pixels(into, "<rect x=\"", box.x);
    add_pixels(into, "\" width=\"", box.width);
    add_number(into, "\" y=\"", round(box.y));
    add_number(into, "\" height=\"", PD_SVG_ROW_HEIGHT - 1);
    add(into, "\" fill=\"");
    add(into, PD_COLORS[color].light);
    add(into, "\"/>");
    add_label(drawing, box, figure.text);
    add(into, "</g>\n");
}

void pd_draw_boxes(struct pd_drawing *drawing, enum pd_extent extent, double left, uint32_t rows, FILE *out) {
    const struct pd_tree *tree = &drawing->flames->tree;
    double *next_x = PD_NEW(double, rows + 2); /* by depth */
    next_x[0] = left;
    for (pd_id at = 0; at < tree->nodes.count;) {
        const struct pd_tree_node *node = &tree->nodes.items[at];
        double row = drawing->options->is_inverted ? node->depth : (double)rows - 1 - node->depth;
        struct box box = {at, extent, next_x[node->depth], drawing->y + row * PD_SVG_ROW_HEIGHT,
                          width_of(drawing, extent, at)};
        next_x[node->depth] += box.width;
        if (!is_drawn(drawing, box.width, at)) {
            at = node->end;
            continue;
        }
        add_box(drawing, box);
        next_x[node->depth + 1] = box.x;
        at++;
        if (drawing->markup.count >= FLUSHED_AT) {
            fwrite(drawing->markup.items, 1, drawing->markup.count, out);
            drawing->markup.count = 0;
        }
    }
    free(next_x);
}
