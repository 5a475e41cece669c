/* The document, and where each graph goes in it. */
#include "output/quantity.h"
#include "output/svg/drawing.h"

/* The script puts its controls in the footer. web/flame/zoom.js keeps the same gap between gains and losses. */
enum { CAPTION_HEIGHT = 34, FOOTER_HEIGHT = 44, DELTA_GAP = 12 };

/* A caption over one graph, or over gains and losses side by side. */
struct band {
    enum pd_extent first;
    enum pd_extent last;
    uint32_t rows;
};

static size_t choose_bands(const struct pd_drawing *drawing, struct band bands[3]) {
    enum pd_flame_view view = drawing->flames->comparison ? drawing->options->view : PD_VIEW_BASE;
    size_t count = 0;
    if (view == PD_VIEW_ALL || view == PD_VIEW_BASE) {
        bands[count++] = (struct band){PD_EXTENT_BASE, PD_EXTENT_BASE};
    }
    if (view == PD_VIEW_ALL || view == PD_VIEW_HEAD) {
        bands[count++] = (struct band){PD_EXTENT_HEAD, PD_EXTENT_HEAD};
    }
    if (view == PD_VIEW_ALL || view == PD_VIEW_DELTA) {
        bands[count++] = (struct band){PD_EXTENT_GAIN, PD_EXTENT_LOSS};
    }
    return count;
}

/* The widest band fills the picture. */
static double find_scale(const struct pd_drawing *drawing, const struct band *bands, size_t count) {
    double scale = INFINITY;
    for (size_t i = 0; i < count; i++) {
        bool is_pair = bands[i].first != bands[i].last;
        double *const *extents = drawing->flames->extents;
        double cost = extents[bands[i].first][0] + (is_pair ? extents[bands[i].last][0] : 0);
        scale = fmin(scale, (drawing->options->width - 2 * PD_SVG_MARGIN - (is_pair ? DELTA_GAP : 0)) / cost);
    }
    return isfinite(scale) ? scale : 0;
}

static double caption_height(const struct pd_drawing *drawing) {
    return drawing->flames->comparison ? CAPTION_HEIGHT : 14;
}

static void add_caption(struct pd_drawing *drawing, struct band band) {
    const struct pd_flames *flames = drawing->flames;
    pd_buffer *into = &drawing->canvas.markup;
    pd_buffer_format(into, "<text class=\"caption\" x=\"%d\" y=\"%.0f\">", PD_SVG_MARGIN, drawing->canvas.y - 7);
    if (band.first != PD_EXTENT_GAIN) {
        pd_buffer_format(into, "%s <tspan>%s", band.first == PD_EXTENT_BASE ? "Base" : "Head",
                         pd_amount(flames->tree.nodes.items[0].total[band.first], drawing->unit).text);
    } else if (band.rows) {
        pd_buffer_format(into, "%s <tspan>%s where it grew, %s where it shrank",
                         flames->drift == 1 ? "Change" : "Net change",
                         pd_change(flames->extents[PD_EXTENT_GAIN][0], drawing->unit).text,
                         pd_change(-flames->extents[PD_EXTENT_LOSS][0], drawing->unit).text);
    } else {
        pd_buffer_add(into, pd_text_of("Change <tspan>none: every stack costs the same"));
    }
    pd_buffer_add(into, pd_text_of("</tspan></text>\n"));
}

static void draw_band(struct pd_drawing *drawing, struct band band, FILE *out) {
    static const char *const NAMES[PD_EXTENT_COUNT] = {"base", "head", "gain", "loss"};
    drawing->canvas.y += caption_height(drawing);
    if (drawing->flames->comparison) {
        add_caption(drawing, band);
    }
    double left = PD_SVG_MARGIN;
    for (enum pd_extent extent = band.first; extent <= band.last; extent++) {
        pd_buffer_format(&drawing->canvas.markup, "<g class=\"graph\" id=\"%s\">\n",
                         drawing->flames->comparison ? NAMES[extent] : "profile");
        pd_draw_boxes(drawing, extent, left, band.rows, out);
        pd_buffer_add(&drawing->canvas.markup, pd_text_of("</g>\n"));
        double width = drawing->flames->extents[extent][0] * drawing->scale;
        left += width > 0 ? width + DELTA_GAP : 0;
    }
    drawing->canvas.y += (double)band.rows * PD_SVG_ROW_HEIGHT;
}

void pd_write_flame_svg(FILE *out, const struct pd_flames *flames, const struct pd_svg_options *options) {
    struct pd_drawing drawing = {flames, options, pd_selected_metric(pd_study_chosen(flames->study))->unit,
                                 .canvas.width = options->width};
    struct band bands[3];
    size_t count = choose_bands(&drawing, bands);
    drawing.scale = find_scale(&drawing, bands, count);
    pd_draw_heading(&drawing);
    double height = drawing.canvas.y + FOOTER_HEIGHT;
    for (size_t i = 0; i < count; i++) {
        for (enum pd_extent extent = bands[i].first; extent <= bands[i].last; extent++) {
            uint32_t rows = pd_count_box_rows(&drawing, extent);
            bands[i].rows = rows > bands[i].rows ? rows : bands[i].rows;
        }
        height += caption_height(&drawing) + (double)bands[i].rows * PD_SVG_ROW_HEIGHT;
    }
    pd_open_svg(out, &drawing.canvas, options->title, height);
    for (size_t i = 0; i < count; i++) {
        draw_band(&drawing, bands[i], out);
    }
    pd_close_svg(out, &drawing.canvas, PD_FLAME_SCRIPT);
}
