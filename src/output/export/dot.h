/* A call graph for Graphviz. One profile is shaded by self cost, and a comparison is coloured by change. */
#ifndef PD_EXPORT_DOT_H
#define PD_EXPORT_DOT_H

#include <stdio.h>

#include "compare/outline.h"

void pd_write_dot(FILE *out, const struct pd_outline_plan *plan, const struct pd_outline *outline);

#endif
