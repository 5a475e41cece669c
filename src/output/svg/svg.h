/* Flame graphs as one SVG. It is complete without its script, which adds zoom and search. */
#ifndef PD_SVG_H
#define PD_SVG_H

#include <stdio.h>

#include "compare/flames.h"

enum pd_flame_view { PD_VIEW_ALL, PD_VIEW_HEAD, PD_VIEW_BASE, PD_VIEW_DELTA };

struct pd_svg_options {
    const char *title;
    enum pd_flame_view view; /* of two sides */
    double width;            /* in pixels, as is the next */
    double least_box_width;
    double most_rows; /* of a graph, with its root; 0 for as many as fit two screens */
    bool is_inverted; /* the root is at the top */
};

enum { PD_NARROWEST_SVG = 320 };

/* The flames' run size is above 0. */
void pd_write_flame_svg(FILE *out, const struct pd_flames *flames, const struct pd_svg_options *options);

#endif
