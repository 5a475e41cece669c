/* What flame graphs and timelines share: the document, paragraphs, the legend and labelled boxes. */
#ifndef PD_CANVAS_H
#define PD_CANVAS_H

#include "output/assets.h"
#include "output/text/grid.h"

enum { PD_SVG_MARGIN = 16, PD_SVG_ROW_HEIGHT = 18 };

struct pd_canvas {
    double width;
    double y; /* where the next part goes */
    pd_buffer markup;
};

/* Writes all that comes before `markup`: the svg element, its title, the styles and the background. */
void pd_open_svg(FILE *out, const struct pd_canvas *canvas, const char *name, double height);

/* Writes what is left of the markup, and releases it. */
void pd_close_svg(FILE *out, struct pd_canvas *canvas, enum pd_asset script);

/* Adds the text gathered in `words` as wrapped lines, since SVG does not wrap text. It empties `words`. */
void pd_add_paragraph(struct pd_canvas *canvas, const char *style, struct pd_grid *words);
void pd_add_warnings(struct pd_canvas *canvas, const pd_warnings *warnings, struct pd_grid *words);

/* `comparison` is NULL for raw changes. */
void pd_add_legend(struct pd_canvas *canvas, const struct pd_comparison *comparison);

struct pd_box {
    double x;
    double y;
    double width;
    unsigned color;
    struct pd_text name;
    const char *figure; /* follows the name where there is room */
    const char *tag;    /* NULL, or a word before the figure; a long name is cut to make room for it */
};

/* The caller has opened a group and added its tooltip. This adds the rectangle and its label, and closes the group. */
void pd_finish_box(struct pd_canvas *canvas, struct pd_box box);

/* Appends `before`, and then a number that is not negative. */
void pd_add_attribute(pd_buffer *into, const char *before, double number);

#endif
