/* The lines of a V8 profile. V8 counts how often each node was found running each line, but not in which samples. So
 * a node's samples are dealt out to its lines in those proportions, and its own cost stays as it is. */
#ifndef PD_V8_LINES_H
#define PD_V8_LINES_H

#include "input/json.h"
#include "model/profile.h"

struct pd_v8_line {
    uint32_t line;
    double ticks;
    double dealt; /* samples */
};

/* A zeroed one is empty. */
struct pd_v8_lines {
    PD_ARRAY(struct pd_v8_line) all;
    pd_ids ends; /* by node's row: where its lines end in `all` */
};

/* For each node in turn: its `positionTicks`, which may be missing. */
void pd_v8_add_lines(struct pd_v8_lines *lines, struct pd_json position_ticks);

/* The stack of a node's next sample: `stack`, with a line in its last frame if the node has any. */
pd_stack_id pd_v8_stack_with_line(struct pd_v8_lines *lines, pd_id row, pd_stack_id stack, struct pd_profile *profile);

void pd_v8_lines_release(struct pd_v8_lines *lines);

#endif
