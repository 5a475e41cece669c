#include "output/svg/canvas.h"

#include "base/escape.h"
#include "output/svg/palette.h"

enum { LINE_HEIGHT = 18, SWATCH_WIDTH = 46, MOST_WARNINGS = 3 };

/* Average character widths in pixels. They are generous, since the viewer chooses the font. */
static const double TITLE_CHARACTER = 11.5;
static const double PLAIN_CHARACTER = 6.9;

/* As in web/shared/labels.js, which labels the boxes anew after a zoom. */
static const double COLUMN_WIDTH = 6.7;
enum { LABEL_INSET = 4, FEWEST_COLUMNS = 3, FEWEST_TAGGED_COLUMNS = 6, FEWEST_PACKAGE_DOTS = 3 };

static void add(pd_buffer *into, const char *text) {
    pd_buffer_add(into, pd_text_of(text));
}

void pd_add_paragraph(struct pd_canvas *canvas, const char *style, struct pd_grid *words) {
    bool is_title = strcmp(style, "title") == 0;
    double columns = (canvas->width - 2 * PD_SVG_MARGIN) / (is_title ? TITLE_CHARACTER : PLAIN_CHARACTER);
    struct pd_text rest = pd_buffer_text(&words->text);
    for (struct pd_text word = pd_text_take_word(&rest); word.size;) {
        canvas->y += is_title ? 24 : LINE_HEIGHT;
        pd_buffer_format(&canvas->markup, "<text class=\"%s\" x=\"%d\" y=\"%.0f\">", style, PD_SVG_MARGIN, canvas->y);
        for (size_t used = 0; word.size && (!used || (double)(used + pd_display_width(word)) <= columns);) {
            pd_buffer_add(&canvas->markup, pd_text_of(used ? " " : ""));
            pd_escape_for_markup(&canvas->markup, pd_text_is(word, "->") ? pd_text_of("→") : word);
            used += pd_display_width(word) + 1;
            word = pd_text_take_word(&rest);
        }
        pd_buffer_add(&canvas->markup, pd_text_of("</text>\n"));
    }
    words->text.count = 0;
}

void pd_add_warnings(struct pd_canvas *canvas, const pd_warnings *warnings, struct pd_grid *words) {
    for (size_t i = 0; i < warnings->count && i < MOST_WARNINGS; i++) {
        pd_grid_say(words, "Warning: ");
        if (warnings->items[i].file) {
            pd_grid_name(words, pd_text_basename(pd_text_of(warnings->items[i].file)));
            pd_grid_say(words, ": ");
        }
        pd_grid_name(words, pd_text_of(warnings->items[i].message));
        pd_add_paragraph(canvas, "note", words);
    }
}

void pd_add_legend(struct pd_canvas *canvas, const struct pd_comparison *comparison) {
    unsigned count = comparison ? PD_MOVED_COLOR + 1 : PD_MOVED_COLOR;
    double swatch = fmin(SWATCH_WIDTH, (canvas->width - 2 * PD_SVG_MARGIN) / count);
    canvas->y += 12;
    pd_buffer_add(&canvas->markup, pd_text_of("<g class=\"legend\">\n"));
    for (unsigned color = 0; color < count; color++) {
        double x = PD_SVG_MARGIN + color * swatch;
        pd_buffer_format(&canvas->markup,
                         "<g class=\"c%u\"><rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"17\" fill=\"%s\"/>"
                         "<text x=\"%.1f\" y=\"%.1f\">%s</text></g>\n",
                         color, x, canvas->y, swatch - 1, PD_COLORS[color].light, x + swatch / 2, canvas->y + 12.5,
                         pd_legend_label(comparison, color).text);
    }
    pd_buffer_add(&canvas->markup, pd_text_of("</g>\n"));
    canvas->y += 15;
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

/* The longest prefix that fits in `columns`, without splitting a UTF-8 character. */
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

static void add_label(struct pd_canvas *canvas, struct pd_box box) {
    double room = (box.width - 2 * LABEL_INSET) / COLUMN_WIDTH;
    if (room < FEWEST_COLUMNS) {
        return;
    }
    size_t tag_columns = box.tag && *box.tag ? strlen(box.tag) + 1 : 0;
    tag_columns = room >= (double)(tag_columns + FEWEST_TAGGED_COLUMNS) ? tag_columns : 0;
    size_t columns = (size_t)room - tag_columns;
    pd_buffer spelled = {0};
    pd_escape_for_terminal(&spelled, box.name);
    struct pd_text name = pd_buffer_text(&spelled);
    name = pd_display_width(name) > columns ? unqualified(name) : name;
    size_t needed = pd_display_width(name);
    pd_buffer_format(&canvas->markup, "<text x=\"%.1f\" y=\"%.1f\">", box.x + LABEL_INSET, box.y + 12.5);
    pd_escape_for_markup(&canvas->markup, needed > columns ? first_columns(name, columns - 1) : name);
    add(&canvas->markup, needed > columns ? "…" : "");
    if (tag_columns) {
        pd_buffer_format(&canvas->markup, " <tspan class=\"tag\">%s</tspan>", box.tag);
    }
    if (*box.figure && needed + 1 + strlen(box.figure) <= columns) {
        pd_buffer_format(&canvas->markup, " <tspan>%s</tspan>", box.figure);
    }
    add(&canvas->markup, "</text>");
    PD_RELEASE(spelled);
}

/* Four decimals are enough to zoom into the thinnest box. This is several times faster than printf's %f. */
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

void pd_add_attribute(pd_buffer *into, const char *before, double number) {
    add(into, before);
    pd_add_plain_number(into, number);
}

void pd_finish_box(struct pd_canvas *canvas, struct pd_box box) {
    pd_buffer *into = &canvas->markup;
    add_pixels(into, "<rect x=\"", box.x);
    add_pixels(into, "\" width=\"", box.width);
    pd_add_attribute(into, "\" y=\"", round(box.y));
    pd_add_attribute(into, "\" height=\"", PD_SVG_ROW_HEIGHT - 1);
    add(into, "\" fill=\"");
    add(into, PD_COLORS[box.color].light);
    add(into, "\"/>");
    add_label(canvas, box);
    add(into, "</g>\n");
}

void pd_open_svg(FILE *out, const struct pd_canvas *canvas, const char *name, double height) {
    pd_buffer title = {0};
    pd_escape_for_markup(&title, pd_text_of(name));
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" "
            "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n<title>%s</title>\n<style><![CDATA[\n",
            canvas->width, height, canvas->width, height, pd_buffer_string(&title));
    PD_RELEASE(title);
    pd_write_asset(out, PD_SVG_STYLE);
    fputs("@media (prefers-color-scheme: dark) {\n", out);
    for (unsigned color = 0; color < PD_COLOR_COUNT; color++) {
        fprintf(out, "  .c%u rect { fill: %s; }\n", color, PD_COLORS[color].dark);
    }
    fputs("}\n]]></style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n", out);
}

void pd_close_svg(FILE *out, struct pd_canvas *canvas, enum pd_asset script) {
    add(&canvas->markup, "<script><![CDATA[\n");
    fwrite(canvas->markup.items, 1, canvas->markup.count, out);
    pd_write_asset(out, script);
    fputs("]]></script>\n</svg>\n", out);
    PD_RELEASE(canvas->markup);
}
