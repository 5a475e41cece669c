/* What the parts of the flame graph's writer share. web/flame/ reads the elements that they write. */
#ifndef PD_DRAWING_H
#define PD_DRAWING_H

#include "output/svg/canvas.h"
#include "output/svg/svg.h"

struct pd_drawing {
    const struct pd_flames *flames;
    const struct pd_svg_options *options;
    enum pd_unit unit;
    double scale; /* pixels per unit of cost, in all graphs */
    struct pd_canvas canvas;
};

/* The title, the totals, the main findings, notes and the legend. */
void pd_draw_heading(struct pd_drawing *drawing);

/* How many rows a graph's boxes take. */
uint32_t pd_count_box_rows(const struct pd_drawing *drawing, enum pd_extent extent);

/* One graph, in `rows` rows below `y`. The markup is written to `out` as it grows. */
void pd_draw_boxes(struct pd_drawing *drawing, enum pd_extent extent, double left, uint32_t rows, FILE *out);

#endif
