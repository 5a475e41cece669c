/* A pprof file's sample types as metrics, in the same order. */
#ifndef PD_PPROF_METRICS_H
#define PD_PPROF_METRICS_H

#include "formats/pprof/document.h"

/* For each metric, `scales` gets the factor that converts the file's values to the metric's unit. */
PD_MUST_CHECK bool pd_pprof_add_metrics(const struct pd_pprof *pprof, pd_doubles *scales);

/* Marks the metrics that are sampled. The file does not say which they are, so this infers it from their names and the
 * period. Call it after the samples are read. */
PD_MUST_CHECK bool pd_pprof_describe_sampling(const struct pd_pprof *pprof);

#endif
