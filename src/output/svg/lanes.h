/* What the parts of the timeline's writer share. web/timeline/ reads the elements that they write. */
#ifndef PD_SVG_LANES_H
#define PD_SVG_LANES_H

#include "output/svg/canvas.h"
#include "output/timeline.h"

struct pd_lane_drawing {
    const struct pd_shown_timeline *shown;
    double scale;       /* pixels per nanosecond, on both sides */
    double thinnest_ns; /* shorter spans are merged with their short neighbours */
    size_t merged;      /* how many spans were merged so far */
    struct pd_canvas canvas;
};

static inline double pd_x_of_time(const struct pd_lane_drawing *drawing, size_t side, double time_ns) {
    return PD_SVG_MARGIN + fmax(0, time_ns - drawing->shown->timeline->sides[side].start_ns) * drawing->scale;
}

/* How many boxes the spans of all lanes would take. */
size_t pd_count_span_boxes(const struct pd_lane_drawing *drawing);

/* Both draw below the canvas's `y`, and move it down. */
void pd_draw_spans(struct pd_lane_drawing *drawing, size_t side, const struct pd_lane *lane);
void pd_draw_usage(struct pd_lane_drawing *drawing, size_t side);

#endif
