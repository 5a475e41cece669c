/* Writing the callgrind format, for KCachegrind and callgrind_annotate. */
#ifndef PD_EXPORT_CALLGRIND_H
#define PD_EXPORT_CALLGRIND_H

#include <stdio.h>

#include "base/error.h"
#include "model/profile.h"

/* Writes a profile of stacks or a call graph, with all metrics, rounded as output/export/whole.h says. Fails, before it
 * writes, only if the costs are too large. */
PD_MUST_CHECK bool pd_write_callgrind(FILE *out, const struct pd_profile *profile, struct pd_error *error);

/* The cost that a value of 1 stands for in the file. It is 1 except for Xdebug's metrics, whose names give their
 * unit. */
double pd_callgrind_unit(const struct pd_metric *metric);

#endif
