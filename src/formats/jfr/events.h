/* From a chunk's events to samples. */
#ifndef PD_JFR_EVENTS_H
#define PD_JFR_EVENTS_H

#include "formats/jfr/chunk.h"
#include "formats/jfr/metrics.h"

PD_MUST_CHECK bool pd_jfr_read_events(const struct pd_jfr_chunk *chunk, struct pd_jfr_metrics *metrics);

#endif
