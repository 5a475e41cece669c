/* Parses perf's event names (see perf-list(1)), such as `cycles:uppp`, `cpu_core/cycles/u` and `cycles/freq=99/`. */
#ifndef PD_PERF_EVENT_NAMES_H
#define PD_PERF_EVENT_NAMES_H

#include "base/text.h"

struct pd_perf_event_parts {
    struct pd_text name; /* without modifiers and terms. A tracepoint such as `sched:sched_switch` stays whole */
    struct pd_text pmu;  /* the unit that counts it, if that is named */
    struct pd_text modifiers;
};

struct pd_perf_event_parts pd_perf_event_parts(struct pd_text spelling);

/* Higher for an event name whose modifiers let it count in more modes, such as both user and kernel. */
int pd_perf_event_breadth(struct pd_perf_event_parts event);

/* Whether two spellings of one event can count the same occurrences. They cannot if one is for user code and the other
 * for kernel code, or if they are for different kinds of core. */
bool pd_perf_events_overlap(struct pd_perf_event_parts a, struct pd_perf_event_parts b);

#endif
