/* A chunk's stack traces, which are most of its bytes. The same frames come up in many traces, so a trace is kept as a
 * list of indexes into the chunk's distinct frames. A frame's fields are decoded later, and only once. */
#ifndef PD_JFR_TRACES_H
#define PD_JFR_TRACES_H

#include "formats/jfr/types.h"

struct pd_jfr_trace {
    size_t first; /* in `frame_lists`, where its frames stand innermost first */
    uint32_t depth;
    bool is_truncated; /* its outer frames were not recorded */
};

/* A zeroed one is empty. */
struct pd_jfr_traces {
    const struct pd_jfr_type *type; /* NULL if the chunk declares none */
    const struct pd_jfr_type *frame_type;
    PD_ARRAY(struct pd_jfr_trace) all;
    struct pd_table by_id;
    pd_ids frame_lists;
    PD_ARRAY(const char *) frames; /* where each distinct frame's bytes start */
    struct pd_table frames_by_bytes;
};

/* Finds the type of stack traces: the one that has an array of frames. */
void pd_jfr_traces_init(struct pd_jfr_traces *traces, const struct pd_jfr_types *types);

/* Takes a pool of `count` traces, each with its id before it. */
void pd_jfr_take_traces(struct pd_jfr_traces *traces, const struct pd_jfr_types *types, struct pd_jfr_cursor *cursor,
                        size_t count);

/* The index in `all` of the trace with the file's id, or PD_NONE. */
static inline pd_id pd_jfr_find_trace(const struct pd_jfr_traces *traces, uint64_t id) {
    return pd_table_find(&traces->by_id, pd_key_of_number(id, 0));
}

void pd_jfr_traces_release(struct pd_jfr_traces *traces);

#endif
