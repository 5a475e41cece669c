/* Reads a V8 CPU profile. A .cpuprofile has it in one piece, and a trace has it in chunks. */
#ifndef PD_V8_PROFILE_H
#define PD_V8_PROFILE_H

#include "input/json.h"
#include "read/line_shares.h"
#include "read/reading.h"
#include "read/stack_table.h"

struct pd_v8_sample {
    int64_t node;
    double time_us;
};

struct pd_v8_link {
    int64_t parent;
    int64_t child;
};

/* Set the first four fields, and zero the rest. */
struct pd_v8_profile {
    struct pd_reading *reading;
    const char *time_metric; /* its name */
    pd_id thread;
    bool may_lack_nodes; /* a full trace buffer drops chunks, so a missing node is a warning and not an error */

    double clock_us; /* the start, and then the time of the last sample added */
    double end_us;
    struct pd_stack_table nodes;
    pd_ids small_id_rows; /* by node id: its row plus 1, or 0. V8 counts ids up, so few need the hash table. */
    struct pd_table other_id_rows;
    struct pd_table frame_of_function;
    pd_doubles hit_counts; /* by row */
    struct pd_line_shares lines;
    PD_ARRAY(struct pd_v8_link) links;
    PD_ARRAY(struct pd_v8_sample) samples;
    bool lacks_times;
};

/* The DevTools Protocol's answers wrap a profile as {"profile": ...}, and scripts often save that. */
struct pd_json pd_v8_unwrapped(struct pd_json document);

/* A node's frame, which is PD_NONE for `(root)`. False, with no error, if the node names no function. */
bool pd_v8_frame_of_node(struct pd_v8_profile *v8, struct pd_json node, pd_frame_id *frame);

/* Adds the `nodes` and `samples` of `chunk`. The samples' times follow from `time_deltas`. */
bool pd_v8_add_chunk(struct pd_v8_profile *v8, struct pd_json chunk, struct pd_json time_deltas);

/* Takes everything from an object with the layout of a .cpuprofile. */
bool pd_v8_add_whole(struct pd_v8_profile *v8, struct pd_json document);

/* Adds the costs of the samples to the profile that is being read. */
bool pd_v8_charge(struct pd_v8_profile *v8);

void pd_v8_release(struct pd_v8_profile *v8);

#endif
