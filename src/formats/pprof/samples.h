/* A pprof file's samples as stacks, threads and costs. */
#ifndef PD_PPROF_SAMPLES_H
#define PD_PPROF_SAMPLES_H

#include "formats/pprof/document.h"

/* The profile already has its metrics, and `scales` comes from pd_pprof_add_metrics. */
PD_MUST_CHECK bool pd_pprof_read_samples(const struct pd_pprof *pprof, const double *scales);

#endif
