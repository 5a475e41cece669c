/* Readings of CPU and memory, as two charts on the timeline's scale. */
#include "output/quantity.h"
#include "output/svg/lanes.h"

enum { CAPTION_HEIGHT = 22, CHART_HEIGHT = 44 };

/* Readings are taken as fast as possible. Memory readings within this many pixels are merged into one point. */
static const double POINT_WIDTH = 0.25;

static double value_of(const struct pd_usage_reading *reading, bool is_cpu) {
    return is_cpu ? reading->cpu_percent : reading->resident_bytes;
}

/* Returns pairs of x and value. A CPU point is the mean of its readings, since short intervals give wild percentages. A
 * memory point is their peak. */
static pd_doubles find_points(const struct pd_lane_drawing *drawing, size_t side, bool is_cpu) {
    pd_doubles points = {0};
    double count = 0;
    PD_EACH (reading, drawing->shown->readings[side]) {
        double x = pd_x_of_time(drawing, side, reading->time_ns);
        double value = value_of(reading, is_cpu);
        if (!points.count || x - points.items[points.count - 2] >= (is_cpu ? 1 : POINT_WIDTH)) {
            PD_PUSH(points, x);
            PD_PUSH(points, value);
            count = 0;
        }
        count++;
        PD_LAST(points) = is_cpu ? PD_LAST(points) + (value - PD_LAST(points)) / count : fmax(PD_LAST(points), value);
    }
    return points;
}

static double peak_of(const pd_doubles *points) {
    double peak = 0;
    for (size_t i = 1; i < points->count; i += 2) {
        peak = fmax(peak, points->items[i]);
    }
    return peak;
}

static void draw_chart(struct pd_lane_drawing *drawing, size_t side, bool is_cpu) {
    pd_doubles points = find_points(drawing, side, is_cpu);
    if (!points.count) {
        return;
    }
    pd_doubles others = find_points(drawing, !side, is_cpu);
    double peak = peak_of(&points);
    double top = fmax(fmax(peak, peak_of(&others)), is_cpu ? 100 : 1);
    pd_buffer *into = &drawing->canvas.markup;
    drawing->canvas.y += CAPTION_HEIGHT;
    pd_buffer_format(into, "<text class=\"lane\" x=\"%d\" y=\"%.0f\">", PD_SVG_MARGIN, drawing->canvas.y - 5);
    if (is_cpu) {
        pd_buffer_format(into, "CPU <tspan>up to %.0f%%</tspan></text>\n", peak);
    } else {
        pd_buffer_format(into, "Memory <tspan>up to %s resident</tspan></text>\n", pd_amount(peak, PD_UNIT_BYTES).text);
    }
    drawing->canvas.y += CHART_HEIGHT;
    const char *color = is_cpu ? "#2f9e77" : "#8a6fd1";
    pd_buffer_format(into, "<g clip-path=\"url(#room)\"><path class=\"usage\" fill=\"%s\" stroke=\"%s\" d=\"M%.2f %.0f",
                     color, color, points.items[0], drawing->canvas.y);
    for (size_t i = 0; i < points.count; i += 2) {
        pd_buffer_format(into, "L%.2f %.1f", points.items[i],
                         drawing->canvas.y - CHART_HEIGHT * points.items[i + 1] / top);
    }
    pd_buffer_format(into, "V%.0fZ\"/></g>\n", drawing->canvas.y);
    PD_RELEASE(points);
    PD_RELEASE(others);
}

void pd_draw_usage(struct pd_lane_drawing *drawing, size_t side) {
    draw_chart(drawing, side, true);
    draw_chart(drawing, side, false);
}
