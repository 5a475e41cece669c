/* The output lines of difffolded and stackcollapse-perf. Frames are printed verbatim, but escaped on a terminal. */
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

/* Writes the REALTIME: or TIMEDELTA: line that starts the output when both runs' lengths are known. */
void pd_write_lengths(FILE *out, const double lengths_ns[2], enum pd_line_layout layout);

#endif
