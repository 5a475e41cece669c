/* Builds stacks from timed spans that do not name their parents. */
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

/* At each moment, a thread's stack is its open spans. The span that began earlier is the caller, or the longer one if
 * both began together. Time is charged to the stack of that moment. So a span's total is its length even if it ends
 * after its caller, and no self cost is negative. Each span also adds 1 to `calls_metric`, unless that is PD_NONE.
 * Reorders `spans`.
 *
 * The profile gets one occurrence for each interval in which a stack stays the same, and one without duration for each
 * counted call. */
bool pd_nest_spans(struct pd_reading *reading, pd_spans *spans, pd_id time_metric, pd_id calls_metric);

#endif
