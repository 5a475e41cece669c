/* The report: one HTML file that holds web/report/ and all that it shows. It is written piece by piece, so that only
 * one selection need be in memory at a time. */
#ifndef PD_PAGE_H
#define PD_PAGE_H

#include <stdio.h>

#include "compare/comparison.h"
#include "runs/stretch.h"

struct pd_page_options {
    const char *title;
    struct pd_comparison_options comparing; /* an absolute threshold is in the chosen metric's unit */
    bool omits_source;
    struct pd_stretch stretches[2]; /* by side: the time range that its runs were cut to */
};

/* The study must be loaded with lines and labels. A side's timed run, if it has one, becomes its timeline. */
void pd_write_page(FILE *out, const struct pd_study *study, const struct pd_page_options *options);

#endif
