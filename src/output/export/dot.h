/* A call graph for Graphviz: of one side shaded by self cost, of two coloured by change. */
#ifndef PD_EXPORT_DOT_H
#define PD_EXPORT_DOT_H

#include <stdio.h>

#include "compare/outline.h"

void pd_write_dot(FILE *out, const struct pd_outline_plan *plan, const struct pd_outline *outline);

#endif
