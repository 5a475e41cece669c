/* The `samples` and `stackFrames` beside a trace's events, which Hermes (React Native) writes. */
#ifndef PD_SAMPLE_TABLE_H
#define PD_SAMPLE_TABLE_H

#include "readers/reading.h"
#include "readers/trace_event/threads.h"

/* Charges the samples, if the trace has any, to the metric `samples`. */
bool pd_read_sample_table(struct pd_reading *reading, struct pd_json trace, struct pd_trace_threads *threads);

#endif
