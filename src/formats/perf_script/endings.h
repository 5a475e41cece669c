/* An ending is the last lines of a stack's text. perf prints the outer frames last, so many stacks have the same
 * ending. read/known_callers.h recognises it by hashing fixed-size pieces of the text, without splitting it into
 * lines. */
#ifndef PD_PERF_ENDINGS_H
#define PD_PERF_ENDINGS_H

#include "read/known_callers.h"

/* The last `size` bytes of a stack's text, and the stack that they stand for. They are whole lines with one frame each.
 * A zeroed struct is the empty ending. */
struct pd_ending {
    pd_id stack;
    uint32_t size;
};

/* The endings seen so far. A zeroed struct is empty. */
struct pd_endings {
    struct pd_known_callers known;
    pd_ids lines_before; /* for each new ending of the last text, longest first: how many lines precede it */
};

/* The longest known ending of a stack's lines. It never holds the first line. */
struct pd_ending pd_endings_find(struct pd_endings *endings, struct pd_text lines);

/* Remembers the new endings of the text last given to pd_endings_find. That text was `stack`, with one line for each
 * frame. */
void pd_endings_learn(struct pd_endings *endings, const struct pd_stacks *stacks, pd_id stack);

void pd_endings_release(struct pd_endings *endings);

#endif
