/* Turns perf's events into metrics, for both `perf script` text and perf.data. */
#ifndef PD_PERF_EVENTS_H
#define PD_PERF_EVENTS_H

#include "read/reading.h"

#define PD_PERF_OFF_CPU "offcpu-time"

/* The metric for an event as perf spells it, or PD_NONE with an error. `event` is empty if the file names none. */
pd_id pd_perf_event_metric(struct pd_reading *reading, struct pd_text event, bool has_periods);

/* Adds one sample record, with values computed from `period`. Pass 0 if the file gives no period. */
void pd_perf_events_add(struct pd_profile *profile, struct pd_new_sample record, pd_id metric, double period);

/* Call this once, after the last record. It gives each event a metric under its name without modifiers, and lists
 * `samples` last. The default metric is the first clock event, or else the first event. A single event without periods
 * becomes just `samples`. */
bool pd_perf_events_finish(struct pd_reading *reading);

#endif
