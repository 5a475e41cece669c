/* Which event a kernel record belongs to, and when it happened. Both depend on the fields that the event asked for. */
#ifndef PD_PERF_DATA_EVENTS_H
#define PD_PERF_DATA_EVENTS_H

#include "formats/perf_data/recording.h"

/* The event that a kernel record belongs to, or NULL. */
struct pd_perf_event *pd_perf_event_of(const struct pd_perf_recording *recording, const struct pd_perf_record *record);

/* When the kernel wrote the record, or 0. */
uint64_t pd_perf_time_of(const struct pd_perf_recording *recording, const struct pd_perf_record *record);

/* As perf spells it. The caller frees the string. */
char *pd_perf_event_spelling(const struct pd_perf_recording *recording, const struct pd_perf_event *event);

#endif
