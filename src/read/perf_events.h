/* perf's events as metrics, for `perf script` text and perf.data alike. */
#ifndef PD_PERF_EVENTS_H
#define PD_PERF_EVENTS_H

#include "read/reading.h"

#define PD_PERF_OFF_CPU "offcpu-time"

/* The metric for an event as perf spells it, or PD_NONE with an error. `event` is empty if the file names none. */
pd_id pd_perf_event_metric(struct pd_reading *reading, struct pd_text event, bool has_periods);

/* Adds one record, whose values follow from `period`. That is 0 where the file gives none. */
void pd_perf_events_add(struct pd_profile *profile, struct pd_new_sample record, pd_id metric, double period);

/* Call once, after the last record. It gives each event a metric under its plain name, lists `samples` last, and makes
 * the first clock, else the first event, the default. A single event without periods is just `samples`. */
bool pd_perf_events_finish(struct pd_reading *reading);

#endif
