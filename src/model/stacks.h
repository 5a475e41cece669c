/* Call stacks as a prefix tree: a stack is a frame plus the stack that called it.
 * Ids are dense and never change, and a parent's id is below its children's, so sums over the tree are plain loops. */
#ifndef PD_STACKS_H
#define PD_STACKS_H

#include "base/table.h"

/* The empty stack. It has no frame, and is its own parent. */
#define PD_ROOT 0

struct pd_stack {
    pd_id parent;
    pd_id frame;
    pd_id first_child; /* PD_ROOT if there is none. Most stacks have one child, so only the others are hashed. */
};

struct pd_stacks {
    PD_ARRAY(struct pd_stack) nodes;
    struct pd_table later_children;
};

void pd_stacks_init(struct pd_stacks *stacks);
void pd_stacks_release(struct pd_stacks *stacks);

pd_id pd_stacks_push_slowly(struct pd_stacks *stacks, pd_id parent, pd_id frame);

/* Finds or adds the stack in which `parent` calls `frame`. */
static inline pd_id pd_stacks_push(struct pd_stacks *stacks, pd_id parent, pd_id frame) {
    pd_id first = stacks->nodes.items[parent].first_child;
    return stacks->nodes.items[first].frame == frame ? first : pd_stacks_push_slowly(stacks, parent, frame);
}

/* Starts loading what pd_stacks_push will need a little later. */
static inline void pd_stacks_prefetch(const struct pd_stacks *stacks, pd_id parent, pd_id frame) {
    __builtin_prefetch(&stacks->nodes.items[parent]);
    pd_table_prefetch(&stacks->later_children, pd_key_of_ids(parent, frame, 0));
}

/* Finds or adds the stack of these frames, given innermost first. */
pd_id pd_stacks_of_leaf_first(struct pd_stacks *stacks, const pd_id *frames, size_t count);

/* Replaces the content of `frames` with those of `stack`, innermost first. */
void pd_stacks_unwind(const struct pd_stacks *stacks, pd_id stack, pd_ids *frames);

/* By stack: the next child of its parent, after `first_child`, or PD_ROOT. The caller frees the array. */
pd_id *pd_stacks_next_siblings(const struct pd_stacks *stacks);

/* By stack: its number of frames. The caller frees the array. */
uint32_t *pd_stacks_depths(const struct pd_stacks *stacks);

/* That of the deepest. */
size_t pd_stacks_depth(const struct pd_stacks *stacks);

#endif
