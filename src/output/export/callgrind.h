/* Writing the callgrind format, for KCachegrind and callgrind_annotate. */
#ifndef PD_EXPORT_CALLGRIND_H
#define PD_EXPORT_CALLGRIND_H

#include <stdio.h>

#include "base/error.h"
#include "model/profile.h"

/* Writes either shape of profile with all metrics, rounded as output/export/whole.h says. Fails, before it writes,
 * only if the costs are too large. */
PD_MUST_CHECK bool pd_write_callgrind(FILE *out, const struct pd_profile *profile, struct pd_error *error);

/* The cost that the file's 1 stands for: Xdebug's metrics have their unit in their name. */
double pd_callgrind_unit(const struct pd_metric *metric);

#endif
