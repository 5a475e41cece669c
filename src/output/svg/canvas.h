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

/* All that comes before the markup. */
void pd_open_svg(FILE *out, const struct pd_canvas *canvas, const char *name, double height);

/* Writes what is left of the markup, and releases it. */
void pd_close_svg(FILE *out, struct pd_canvas *canvas, enum pd_asset script);

/* SVG does not wrap text, so this does. It takes the words out of `words`. */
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
    const char *tag;    /* NULL, or a word that stands before the figure, and that a long name gives way to */
};

/* Adds the rectangle and its label to a group that has its tooltip, and closes the group. */
void pd_finish_box(struct pd_canvas *canvas, struct pd_box box);

/* Appends `before`, and then a number that is not negative. */
void pd_add_attribute(pd_buffer *into, const char *before, double number);

#endif
