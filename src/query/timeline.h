/* What ran when, on each thread, for one run or for a base and a head. */
#ifndef PD_TIMELINE_H
#define PD_TIMELINE_H

#include "query/study.h"

/* A stack of rows. Spans of all threads and sides share these paths. A parent's id is less than its children's. */
struct pd_call_path {
    pd_id parent; /* PD_NONE for a root, which has no spans and no row */
    pd_id row;
    uint32_t depth; /* 0 for a root's child */
};

/* Times count from the run's start. */
struct pd_timed_span {
    double start_ns;
    double end_ns;
    pd_id path;
};

/* A thread's spans in one metric. A span comes before the spans inside it. */
struct pd_lane {
    struct pd_text name;
    struct pd_text id; /* empty if it is unknown, or serves as the name */
    size_t metric;
    PD_ARRAY(struct pd_timed_span) spans;
    uint32_t rows;
    double busy_ns;
    double first_ns;  /* when its thread starts, in any metric */
    double sample_ns; /* the usual length of a sample; 0 if calls were traced */
};

struct pd_timeline_side {
    double start_ns; /* above 0 after --from */
    double length_ns;
    int64_t origin_ns;              /* the run's start, on the file's own clock */
    PD_ARRAY(struct pd_lane) lanes; /* in the order in which they start */
    size_t lanes_left_out;
    bool is_deeper; /* it has deeper spans than are shown */
};

struct pd_timeline {
    const struct pd_study *study;
    PD_ARRAY(struct pd_call_path) paths;
    struct pd_table path_index; /* by parent and row */
    struct pd_timeline_side sides[2];
    bool mixes_metrics;
};

/* Each side of the study must be one run with timestamps. Unless the query names a metric, traced times get lanes of
 * their own beside the default metric's. For example, a browser's tasks are shown beside its JavaScript samples. */
struct pd_timeline pd_timeline_build(const struct pd_study *study);
void pd_timeline_release(struct pd_timeline *timeline);

/* Keeps the busiest lanes of each side, and their outermost levels. If `most_rows` is PD_READABLE_ROWS, a deep lane
 * ends a little below its deepest span that is long enough for a label. */
enum { PD_READABLE_ROWS = 0 };
void pd_timeline_trim(struct pd_timeline *timeline, size_t most_lanes, size_t most_rows);

/* The name that this side gives to the path's last function. */
static inline struct pd_text pd_path_name(const struct pd_timeline *timeline, size_t side, pd_id path) {
    pd_id row = timeline->paths.items[path].row;
    return row == PD_NONE ? pd_text_of("")
                          : (side == PD_BASE ? pd_former_text : pd_row_text)(timeline->study, row).name;
}

static inline double pd_span_length(const struct pd_timed_span *span) {
    return span->end_ns - span->start_ns;
}

static inline double pd_timeline_length(const struct pd_timeline *timeline) {
    return fmax(timeline->sides[PD_BASE].length_ns, timeline->sides[PD_HEAD].length_ns);
}

#endif
