/* The document, and where each graph goes in it. */
#include "base/escape.h"
#include "output/quantity.h"
#include "output/svg/drawing.h"

/* The script puts its controls above the heading. web/flame/zoom.js keeps the same gap between gains and losses. */
enum { CONTROLS_HEIGHT = 38, BAND_GAP = 12, CAPTION_HEIGHT = 24, PADDING = 6, DELTA_GAP = 12 };

/* All graphs together get about two screens of rows. Each graph leaves out its deepest rows if they have no box wide
 * enough for a label, but keeps LEAST_ROWS as room for zooming. */
enum { MOST_ROWS = 72, LEAST_ROWS = 24, LABELLED_WIDTH = 28 };

/* A function with this share of a side is listed for the search, even if none of its boxes is wide enough to draw. */
static const double LEAST_LISTED_SHARE = 0.0005;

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

static uint32_t choose_rows(const struct pd_drawing *drawing, struct band band, size_t band_count) {
    double all = 0;
    double labelled = LEAST_ROWS;
    for (enum pd_extent extent = band.first; extent <= band.last; extent++) {
        all = fmax(all, pd_count_box_rows(drawing, extent, 0));
        labelled = fmax(labelled, pd_count_box_rows(drawing, extent, LABELLED_WIDTH) + 1);
    }
    double most = drawing->options->most_rows;
    return (uint32_t)fmin(all, most > 0 ? most : fmin(labelled, floor(MOST_ROWS / (double)band_count)));
}

static double height_of(const struct pd_drawing *drawing, struct band band) {
    return (drawing->flames->comparison ? CAPTION_HEIGHT : PADDING) + PD_CUT_HEIGHT +
           (double)band.rows * PD_SVG_ROW_HEIGHT + PADDING;
}

static void add_caption(struct pd_drawing *drawing, struct band band) {
    const struct pd_flames *flames = drawing->flames;
    pd_buffer *into = &drawing->canvas.markup;
    pd_buffer_format(into, "<text class=\"caption\" x=\"%d\" y=\"%.0f\">", PD_SVG_MARGIN, drawing->canvas.y + 17);
    if (band.first != PD_EXTENT_GAIN) {
        pd_buffer_format(into, "%s <tspan>%s", band.first == PD_EXTENT_BASE ? "Base" : "Head",
                         pd_amount(flames->tree.nodes.items[0].total[band.first], drawing->unit).text);
    } else {
        pd_buffer_format(into, "%s <tspan>%s", flames->drift == 1 ? "Change" : "Net change",
                         band.rows ? "rises on the left, falls on the right" : "none: every stack costs the same");
    }
    pd_buffer_add(into, pd_text_of("</tspan></text>\n"));
}

/* A panel holds a graph and its caption together. */
static void draw_band(struct pd_drawing *drawing, struct band band, FILE *out) {
    double top = drawing->canvas.y += BAND_GAP;
    pd_buffer_format(&drawing->canvas.markup,
                     "<g class=\"band\">\n<rect class=\"panel\" x=\"%d\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" "
                     "rx=\"6\" fill=\"none\" stroke=\"#c4c9d2\"/>\n",
                     PD_SVG_MARGIN - PADDING, top, drawing->canvas.width - 2 * (PD_SVG_MARGIN - PADDING),
                     height_of(drawing, band));
    if (drawing->flames->comparison) {
        add_caption(drawing, band);
    }
    drawing->canvas.y += drawing->flames->comparison ? CAPTION_HEIGHT : PADDING;
    double left = PD_SVG_MARGIN;
    for (enum pd_extent extent = band.first; extent <= band.last; extent++) {
        pd_draw_boxes(drawing, extent, left, band.rows, out);
        double width = drawing->flames->extents[extent][0] * drawing->scale;
        left += width > 0 ? width + DELTA_GAP : 0;
    }
    pd_buffer_add(&drawing->canvas.markup, pd_text_of("</g>\n"));
    drawing->canvas.y = top + height_of(drawing, band);
}

/* For the search, a line for each function: its share of each side, and its name. */
static void list_functions(struct pd_drawing *drawing) {
    const struct pd_study *study = drawing->flames->study;
    const struct pd_figures *figures = pd_row_figures(pd_study_chosen(study));
    pd_buffer *into = &drawing->canvas.markup;
    pd_buffer_add(into, pd_text_of("<metadata id=\"functions\">\n"));
    for (pd_id row = 0; row < study->rows.count; row++) {
        double shares[] = {0, 0};
        for (size_t side = 0; side < study->side_count; side++) {
            double whole = drawing->flames->extents[side][0];
            shares[side] = whole > 0 ? fmax(0, fabs(figures[row].sides[side].total) / whole) : 0;
        }
        if (fmax(shares[PD_BASE], shares[PD_HEAD]) >= LEAST_LISTED_SHARE) {
            pd_buffer_format(into, "%.6f %.6f ", shares[PD_BASE], shares[PD_HEAD]);
            pd_escape_for_markup(into, pd_row_text(study, row).name);
            pd_buffer_add(into, pd_text_of("\n"));
        }
    }
    pd_buffer_add(into, pd_text_of("</metadata>\n"));
}

void pd_write_flame_svg(FILE *out, const struct pd_flames *flames, const struct pd_svg_options *options) {
    struct pd_drawing drawing = {flames, options, pd_selected_metric(pd_study_chosen(flames->study))->unit,
                                 .canvas = {options->width, CONTROLS_HEIGHT}};
    struct band bands[3];
    size_t count = choose_bands(&drawing, bands);
    drawing.scale = find_scale(&drawing, bands, count);
    pd_draw_heading(&drawing);
    double height = drawing.canvas.y + BAND_GAP;
    for (size_t i = 0; i < count; i++) {
        bands[i].rows = choose_rows(&drawing, bands[i], count);
        height += BAND_GAP + height_of(&drawing, bands[i]);
    }
    pd_open_svg(out, &drawing.canvas, options->title, height);
    for (size_t i = 0; i < count; i++) {
        draw_band(&drawing, bands[i], out);
    }
    if (drawing.leaves_out_boxes) {
        list_functions(&drawing);
    }
    pd_close_svg(out, &drawing.canvas, PD_FLAME_SCRIPT);
}
