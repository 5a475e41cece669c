/* The timeline's document: its heading, and each side's axis and lanes. */
#include "base/escape.h"
#include "output/svg/lanes.h"
#include "output/svg/palette.h"

/* The script puts its controls below the heading. web/timeline/axis.js spaces ticks in the same way. */
enum {
    CONTROLS_HEIGHT = 40,
    SIDE_GAP = 26,
    AXIS_HEIGHT = 18,
    LANE_CAPTION_HEIGHT = 22,
    LEAST_TICK_GAP = 90,
    LONGEST_LANE_NAME = 100
};

/* The most that a browser can still zoom without a noticeable delay. */
enum { MOST_BOXES = 20000, MOST_BYTES = 9000000 };

/* THINNEST_BOX is in pixels. Up to MOST_UNMERGED_BOXES, no spans are merged, so that zooming can show each one. */
static const double THINNEST_BOX = 0.02;
enum { MOST_UNMERGED_BOXES = 5000 };

static double tick_step_ns(double scale) {
    double least = fmax(1, LEAST_TICK_GAP / scale);
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void add_axis(struct pd_lane_drawing *drawing, pd_buffer *into, size_t side, double top) {
    const struct pd_timeline *timeline = drawing->shown->timeline;
    double start_ns = timeline->sides[side].start_ns;
    double end_ns = start_ns + pd_timeline_length(timeline);
    double step_ns = tick_step_ns(drawing->scale);
    int unit = (int)fmin(3, floor(log10(fmax(1, end_ns)) / 3));
    int decimals = (int)fmax(0, 3 * unit - floor(log10(step_ns)));
    pd_buffer_format(into, "<g class=\"axis\" data-start=\"%.0f\" data-scale=\"%.17g\" data-rows=\"%.0f %.0f\">\n",
                     start_ns, drawing->scale, top, drawing->canvas.y);
    double first = ceil(start_ns / step_ns);
    for (int tick = 0; tick <= drawing->canvas.width / LEAST_TICK_GAP && (first + tick) * step_ns <= end_ns; tick++) {
        double time_ns = (first + tick) * step_ns;
        double x = pd_x_of_time(drawing, side, time_ns);
        pd_buffer_format(into, "<path d=\"M%.1f %.0fV%.0f\" stroke=\"#8b94a3\"/>", x, top, drawing->canvas.y);
        if (x + LEAST_TICK_GAP / 2.0 < drawing->canvas.width) {
            pd_buffer_format(into, "<text x=\"%.1f\" y=\"%.0f\">%.*f %s</text>\n", x + 4, top + 11, decimals,
                             time_ns / pow(1000, unit), (const char *[]){"ns", "us", "ms", "s"}[unit]);
        }
    }
    pd_buffer_add(into, pd_text_of("</g>\n"));
}

/* Appends the text gathered in `words`, and empties it. */
static void add_words(pd_buffer *into, struct pd_grid *words) {
    pd_buffer shortened = {0};
    pd_add_shortened(&shortened, pd_buffer_text(&words->text), LONGEST_LANE_NAME);
    pd_escape_for_markup(into, pd_buffer_text(&shortened));
    PD_RELEASE(shortened);
    words->text.count = 0;
}

/* The axis goes into `behind`, which is drawn first. */
static void draw_side(struct pd_lane_drawing *drawing, size_t side, pd_buffer *behind, struct pd_grid *words) {
    const struct pd_timeline *timeline = drawing->shown->timeline;
    struct pd_canvas *canvas = &drawing->canvas;
    if (drawing->shown->changes) {
        canvas->y += SIDE_GAP;
        pd_buffer_format(&canvas->markup, "<text class=\"caption\" x=\"%d\" y=\"%.0f\">%s <tspan>", PD_SVG_MARGIN,
                         canvas->y - 6, side == PD_BASE ? "Base" : "Head");
        pd_say_side_of_timeline(words, timeline, side);
        add_words(&canvas->markup, words);
        pd_buffer_add(&canvas->markup, pd_text_of("</tspan></text>\n"));
    }
    double top = canvas->y;
    canvas->y += AXIS_HEIGHT - 6;
    pd_buffer_format(&canvas->markup, "<g class=\"side\" id=\"%s\">\n",
                     !drawing->shown->changes ? "profile"
                     : side == PD_BASE        ? "base"
                                              : "head");
    pd_draw_usage(drawing, side);
    PD_EACH (lane, timeline->sides[side].lanes) {
        canvas->y += LANE_CAPTION_HEIGHT;
        pd_buffer_format(&canvas->markup, "<text class=\"lane\" x=\"%d\" y=\"%.0f\">", PD_SVG_MARGIN, canvas->y - 5);
        pd_say_lane(words, timeline, lane);
        add_words(&canvas->markup, words);
        pd_buffer_format(&canvas->markup, " <tspan>%s in spans</tspan></text>\n",
                         pd_amount(lane->busy_ns, PD_UNIT_NANOSECONDS).text);
        pd_draw_spans(drawing, side, lane);
    }
    pd_buffer_add(&canvas->markup, pd_text_of("</g>\n"));
    canvas->y += 4;
    add_axis(drawing, behind, side, top);
    canvas->y += 8;
}

static void draw_sides(struct pd_lane_drawing *drawing, pd_buffer *behind, struct pd_grid *words) {
    size_t most = MOST_UNMERGED_BOXES;
    for (bool is_last = false; !is_last; most = MOST_BOXES) {
        is_last = drawing->thinnest_ns * drawing->scale > drawing->canvas.width;
        if (is_last || pd_count_span_boxes(drawing) <= most) {
            drawing->canvas.y = 0;
            drawing->canvas.markup.count = behind->count = drawing->merged = 0;
            for (size_t side = 0; side < drawing->shown->timeline->study->side_count; side++) {
                draw_side(drawing, side, behind, words);
            }
            if (drawing->canvas.markup.count <= MOST_BYTES) {
                return;
            }
        }
        drawing->thinnest_ns = fmax(2 * drawing->thinnest_ns, THINNEST_BOX / drawing->scale);
    }
}

static void draw_heading(struct pd_canvas *heading, const struct pd_lane_drawing *drawing, const char *title,
                         struct pd_grid *words) {
    const struct pd_shown_timeline *shown = drawing->shown;
    pd_grid_name(words, pd_text_of(title));
    pd_add_paragraph(heading, "title", words);
    heading->y += 4;
    pd_say_timeline_totals(words, shown->timeline);
    pd_add_paragraph(heading, "totals", words);
    for (int rises = 1; shown->changes && rises >= 0; rises--) {
        pd_say_self_changes(words, shown->timeline->study, rises);
        pd_add_paragraph(heading, rises ? "worse" : "better", words);
    }
    if (drawing->merged) {
        pd_grid_say(words,
                    "%s spans shorter than %s are too thin to see, and are merged; to see them, narrow the time range "
                    "with --from and --to. ",
                    pd_amount((double)drawing->merged, PD_UNIT_COUNT).text,
                    pd_amount(drawing->thinnest_ns, PD_UNIT_NANOSECONDS).text);
    }
    pd_say_trimmed(words, shown->timeline);
    pd_add_paragraph(heading, "note", words);
    pd_add_warnings(heading, &shown->timeline->study->warnings, words);
    if (shown->changes) {
        pd_add_legend(heading, NULL);
        pd_grid_say(words,
                    "Colour: the raw change of the spans that have the same stack, as a share of the longer run (1%% "
                    "is %s). One run on a side cannot tell change from noise.",
                    pd_amount(pd_timeline_length(shown->timeline) / 100, PD_UNIT_NANOSECONDS).text);
        pd_add_paragraph(heading, "note", words);
    }
}

void pd_write_timeline_svg(FILE *out, const struct pd_shown_timeline *shown, const char *title, double width) {
    double room = width - 2 * PD_SVG_MARGIN;
    struct pd_lane_drawing drawing = {shown, room / pd_timeline_length(shown->timeline), .canvas.width = width};
    struct pd_grid words = {.listing = &(struct pd_listing){.style = PD_STYLE_TABLE}};
    struct pd_canvas page = {width, 8};
    pd_buffer behind = {0};
    draw_sides(&drawing, &behind, &words);
    draw_heading(&page, &drawing, title, &words);
    page.y += CONTROLS_HEIGHT + (shown->changes ? 0 : 8);
    pd_buffer_format(&page.markup,
                     "<g id=\"sides\" transform=\"translate(0 %.0f)\">\n<clipPath id=\"room\"><rect x=\"%d\" "
                     "width=\"%.0f\" height=\"%.0f\"/></clipPath>\n",
                     page.y, PD_SVG_MARGIN, room, drawing.canvas.y);
    pd_buffer_add(&page.markup, pd_buffer_text(&behind));
    pd_buffer_add(&page.markup, pd_buffer_text(&drawing.canvas.markup));
    pd_buffer_add(&page.markup, pd_text_of("</g>\n"));
    pd_open_svg(out, &page, title, page.y + drawing.canvas.y + 8);
    pd_close_svg(out, &page, PD_TIMELINE_SCRIPT);
    PD_RELEASE(behind);
    PD_RELEASE(drawing.canvas.markup);
    pd_grid_release(&words);
}
