/* How the spans of two timelines changed. Spans match if they have the same stack, on whichever thread. */
#ifndef PD_COMPARE_SPANS_H
#define PD_COMPARE_SPANS_H

#include "query/timeline.h"

struct pd_path_times {
    double totals[2];
    size_t counts[2];
    size_t lanes[2];
    size_t first; /* in each side's `lengths` */
    double sample_ns;
};

struct pd_span_changes {
    const struct pd_timeline *timeline;
    struct pd_path_times *paths;
    pd_doubles lengths[2]; /* of the spans that pair one to one, by path and then in order */
};

/* The timeline must not have been trimmed. */
struct pd_span_changes pd_compare_spans(const struct pd_timeline *timeline);
void pd_span_changes_release(struct pd_span_changes *changes);

struct pd_span_change {
    double lengths[2];
    bool is_of_all; /* the spans do not pair one to one, so `lengths` sums all spans of the stack */
    int shade;      /* as for pd_flames_shade */
};

/* `place` counts the earlier spans of this path in its lane. */
struct pd_span_change pd_change_of_span(const struct pd_span_changes *changes, pd_id path, size_t place);

struct pd_row_change {
    pd_id row;
    double change;
};

typedef PD_ARRAY(struct pd_row_change) pd_row_changes;

/* The rows whose self cost changed by 1% of the run, and by more than noise. The largest rise comes first. */
pd_row_changes pd_changes_of_self_cost(const struct pd_study *study);

#endif
