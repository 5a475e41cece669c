/* The JavaScript profiles that Chrome and Node.js embed in a trace. */
#ifndef PD_V8_EVENTS_H
#define PD_V8_EVENTS_H

#include "formats/trace_event/threads.h"
#include "read/reading.h"

typedef PD_ARRAY(struct pd_json) pd_v8_events;

bool pd_is_v8_event(struct pd_text phase, struct pd_text name);

/* Charges the samples in `events` to `samples`, and their time to the metric named `time_metric`. */
bool pd_read_v8_events(struct pd_reading *reading, const pd_v8_events *events, struct pd_trace_threads *threads,
                       const char *time_metric);

#endif
