/* Writing pprof's profile.proto, in gzip. */
#ifndef PD_EXPORT_PPROF_H
#define PD_EXPORT_PPROF_H

#include <stdio.h>

#include "base/error.h"
#include "model/profile.h"

/* Writes every sample with all metrics, rounded as output/export/whole.h says. For a call graph, it writes only the
 * self costs. Fails, before it writes, only if the costs are too large; a failed write shows in ferror(out). */
PD_MUST_CHECK bool pd_write_pprof(FILE *out, const struct pd_profile *profile, struct pd_error *error);

#endif
