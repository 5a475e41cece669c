/* What the spelling of one of perf's events says (perf-list(1)): `cycles:uppp`, `cpu_core/cycles/u`, `cycles/freq=99/`.
 */
#ifndef PD_PERF_EVENT_NAMES_H
#define PD_PERF_EVENT_NAMES_H

#include "base/text.h"

struct pd_perf_event_parts {
    struct pd_text name; /* without modifiers and terms. A tracepoint such as `sched:sched_switch` stays whole */
    struct pd_text pmu;  /* the unit that counts it, if that is named */
    struct pd_text modifiers;
};

struct pd_perf_event_parts pd_perf_event_parts(struct pd_text spelling);

/* Higher for a spelling that counts more of an event. */
int pd_perf_event_breadth(struct pd_perf_event_parts event);

/* Whether two spellings of one event can count the same thing. Those for user and kernel code cannot, nor those for
 * two kinds of core. */
bool pd_perf_events_overlap(struct pd_perf_event_parts a, struct pd_perf_event_parts b);

#endif
