/* The table of frames that every stackprof profile has, and the two ways to get costs out of one. */
#ifndef PD_STACKPROF_FRAMES_H
#define PD_STACKPROF_FRAMES_H

#include "input/json.h"
#include "read/reading.h"

struct pd_stackprof_frame {
    struct pd_text id;
    pd_function_id function;
    double self;
    double total;         /* counts a recursive frame once */
    struct pd_json edges; /* from a callee's id to a count, which includes every level of a recursion */
    struct pd_json lines; /* from a line to [total, self]; this total includes every level too */
};

/* Ready for use once the first two fields are set and the rest zeroed. */
struct pd_stackprof {
    struct pd_reading *reading;
    pd_metric_id metric;
    PD_ARRAY(struct pd_stackprof_frame) frames;
    struct pd_table frame_of_id;
    double stored; /* the frames' self counts, added up */
};

PD_MUST_CHECK bool pd_stackprof_read_frames(struct pd_stackprof *stackprof, struct pd_json frames);
void pd_stackprof_release(struct pd_stackprof *stackprof);

/* The index of the frame whose id is this key or this number, or PD_NONE. */
pd_id pd_stackprof_frame_of_key(const struct pd_stackprof *stackprof, struct pd_text key);

static inline pd_id pd_stackprof_frame_of_number(const struct pd_stackprof *stackprof, int64_t id) {
    return pd_table_find(&stackprof->frame_of_id, pd_key_of_number((uint64_t)id, 0));
}

struct pd_stackprof_line {
    uint32_t number;
    double total;
    double self;
};

/* Takes the next valid member of a frame's `lines`. */
bool pd_stackprof_next_line(struct pd_json_cursor *lines, struct pd_stackprof_line *line);

/* Both also add `frameless` samples, which were counted but not stored. */
PD_MUST_CHECK bool pd_stackprof_read_stacks(struct pd_stackprof *stackprof, struct pd_json document, double frameless);
PD_MUST_CHECK bool pd_stackprof_read_graph(struct pd_stackprof *stackprof, double frameless);

#endif
