/* perf prints a stack's outer frames last, and most stacks end as an earlier one did. Such an ending is recognised by
 * the hashes of its bytes, in pieces counted from the end, so that its lines need not even be told apart. */
#ifndef PD_PERF_ENDINGS_H
#define PD_PERF_ENDINGS_H

#include "model/stacks.h"

/* Whole lines of one frame each. A zeroed one is the empty ending. */
struct pd_ending {
    pd_id stack;
    uint32_t lines;
    uint32_t size;
};

struct pd_new_ending {
    struct pd_key key;
    struct pd_ending ending; /* without its stack */
};

struct pd_endings {
    struct pd_table index;
    PD_ARRAY(struct pd_ending) known;
    PD_ARRAY(struct pd_new_ending) pending; /* those of the last text that are not known yet, shortest first */
};

/* The longest known ending of a stack's lines. It never holds the first line. */
struct pd_ending pd_endings_find(struct pd_endings *endings, struct pd_text lines);

/* Says that the text last given to pd_endings_find was `stack`, with one line for each of its `depth` frames. */
void pd_endings_learn(struct pd_endings *endings, const struct pd_stacks *stacks, pd_id stack, size_t depth);

void pd_endings_release(struct pd_endings *endings);

#endif
