/* A pprof file's sample types as metrics, in the same order. */
#ifndef PD_PPROF_METRICS_H
#define PD_PPROF_METRICS_H

#include "formats/pprof/document.h"

/* `scales` gets, for each metric, what turns the file's values into the metric's unit. */
PD_MUST_CHECK bool pd_pprof_add_metrics(const struct pd_pprof *pprof, pd_doubles *scales);

/* Call once the costs are in. The file does not say which metrics are sampled; their names and the period do. */
PD_MUST_CHECK bool pd_pprof_describe_sampling(const struct pd_pprof *pprof);

#endif
