/* The colours of boxes, in the SVG and the page alike. Orange and blue stay distinct under the common kinds of colour
 * blindness. Text is dark on every light colour, and light on every dark one. */
#ifndef PD_PALETTE_H
#define PD_PALETTE_H

#include "compare/flames.h"
#include "output/quantity.h"

/* First come the shades from the largest fall to the largest rise, and then the colour for cost that moved. The rest
 * are picked by a function's name, only to tell neighbours apart. */
enum { PD_MOVED_COLOR = 2 * PD_STRONGEST_SHADE + 1, PD_FIRST_NAME_COLOR, PD_COLOR_COUNT = PD_FIRST_NAME_COLOR + 6 };

struct pd_color {
    const char *light;
    const char *dark;
};

extern const struct pd_color PD_COLORS[PD_COLOR_COUNT];

/* Each is an index into PD_COLORS. */
unsigned pd_color_of_name(struct pd_text name);
unsigned pd_box_color(const struct pd_flames *flames, pd_id node, enum pd_extent extent);

/* A word or a percentage for a colour up to PD_MOVED_COLOR. `comparison` is NULL for raw changes. */
struct pd_label pd_legend_label(const struct pd_comparison *comparison, unsigned color);

#endif
