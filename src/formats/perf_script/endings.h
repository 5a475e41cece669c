/* perf prints a stack's outer frames last, so read/known_callers.h can recognise them without telling their lines
 * apart. */
#ifndef PD_PERF_ENDINGS_H
#define PD_PERF_ENDINGS_H

#include "read/known_callers.h"

/* Whole lines of one frame each, at the end of a stack's text. A zeroed one is the empty ending. */
struct pd_ending {
    pd_id stack;
    uint32_t size;
};

/* A zeroed one is empty. */
struct pd_endings {
    struct pd_known_callers known;
    pd_ids lines_before; /* for each ending of the last text that is not known yet, from the longest on */
};

/* The longest known ending of a stack's lines. It never holds the first line. */
struct pd_ending pd_endings_find(struct pd_endings *endings, struct pd_text lines);

/* Says that the text last given to pd_endings_find was `stack`, with one line for each frame. */
void pd_endings_learn(struct pd_endings *endings, const struct pd_stacks *stacks, pd_id stack);

void pd_endings_release(struct pd_endings *endings);

#endif
