/* The `samples` and `stackFrames` beside a trace's events, which Hermes (React Native) writes. */
#ifndef PD_SAMPLE_TABLE_H
#define PD_SAMPLE_TABLE_H

#include "formats/trace_event/threads.h"
#include "read/reading.h"

/* Charges the samples, if the trace has any, to the metric `samples`. */
bool pd_read_sample_table(struct pd_reading *reading, struct pd_json trace, struct pd_trace_threads *threads);

#endif
