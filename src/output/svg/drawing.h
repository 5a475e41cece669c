/* What the parts of the flame graph's writer share. web/flame/ reads the elements that they write. */
#ifndef PD_DRAWING_H
#define PD_DRAWING_H

#include "output/svg/canvas.h"
#include "output/svg/svg.h"

/* The room beyond a graph's last row, for the marks on boxes whose callees are hidden. */
enum { PD_CUT_HEIGHT = 6 };

struct pd_drawing {
    const struct pd_flames *flames;
    const struct pd_svg_options *options;
    enum pd_unit unit;
    double scale;          /* pixels per unit of cost, in all graphs */
    bool leaves_out_boxes; /* some boxes were too thin to draw */
    struct pd_canvas canvas;
};

/* The title, the totals, the main findings, notes and the legend. */
void pd_draw_heading(struct pd_drawing *drawing);

/* How many rows a graph's boxes of at least this many pixels take. */
uint32_t pd_count_box_rows(const struct pd_drawing *drawing, enum pd_extent extent, double least_width);

/* One graph, in `rows` rows below `y`. Deeper boxes are hidden until a zoom shows them. The markup is written to `out`
 * as it grows. */
void pd_draw_boxes(struct pd_drawing *drawing, enum pd_extent extent, double left, uint32_t rows, FILE *out);

#endif
