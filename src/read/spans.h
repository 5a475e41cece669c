/* Stacks from timed spans that name no parents. */
#ifndef PD_SPANS_H
#define PD_SPANS_H

#include "read/reading.h"

struct pd_span {
    int64_t begin_ns;
    int64_t end_ns; /* not before the begin */
    int64_t rank;   /* of spans with the same begin and end, the lower rank is outside */
    pd_id frame;
    pd_id thread;
};

typedef PD_ARRAY(struct pd_span) pd_spans;

/* At each moment, a thread's stack is its open spans, the earlier and then the longer outside. The moment goes to that
 * stack, so a span's total is its length even where it outlasts the one around it, and no self cost is negative.
 * Each span also adds 1 to `calls_metric`, unless that is PD_NONE. Reorders `spans`.
 *
 * The occurrences are the stretches in which a stack stays the same, and an instant for each counted call. */
bool pd_nest_spans(struct pd_reading *reading, pd_spans *spans, pd_id time_metric, pd_id calls_metric);

#endif
