/* The lines that the drop-ins print. Frames stay verbatim, except on a terminal. */
#ifndef PD_COMPAT_LINES_H
#define PD_COMPAT_LINES_H

#include <stdio.h>

#include "compat/text_stacks.h"

enum pd_line_layout {
    PD_ONE_COUNT,  /* stack count */
    PD_TWO_COUNTS, /* stack first second */
    PD_DIFFERENCE, /* stack |second - first| sign, for those that differ */
};

void pd_write_text_stacks(FILE *out, const struct pd_text_stacks *all, enum pd_line_layout layout);

/* The first line of two columns, or of their differences, for runs of known length. */
void pd_write_lengths(FILE *out, const double lengths_ns[2], enum pd_line_layout layout);

#endif
