/* Call stacks as a prefix tree: a stack is a frame plus the stack that called it.
 * Ids are dense and never change, and a parent's id is below its children's, so sums over the tree are plain loops.
 *
 *     main              stacks  parent  frame   first_child
 *     +- parse          0       0       (none)  1
 *     |  +- read        1       0       main    2
 *     +- read           2       1       parse   3
 *                       3       2       read    0
 *                       4       1       read    0
 */
#ifndef PD_STACKS_H
#define PD_STACKS_H

#include "base/table.h"
#include "model/ids.h"

/* The empty stack. It has no frame, and is its own parent. */
#define PD_ROOT 0

struct pd_stack {
    pd_stack_id parent;
    pd_frame_id frame;
    pd_stack_id first_child; /* PD_ROOT if there is none. Most stacks have one child, so only the others are hashed. */
};

struct pd_stacks {
    PD_ARRAY(struct pd_stack) nodes;
    struct pd_table later_children; /* private to src/model */
};

void pd_stacks_init(struct pd_stacks *stacks);
void pd_stacks_release(struct pd_stacks *stacks);

/* Frees the index of children to save memory. No stack may be added or looked up afterwards. */
void pd_stacks_freeze(struct pd_stacks *stacks);

pd_stack_id pd_stacks_push_slowly(struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame);

/* Finds or adds the stack in which `parent` calls `frame`. */
static inline pd_stack_id pd_stacks_push(struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame) {
    pd_stack_id first = stacks->nodes.items[parent].first_child;
    return stacks->nodes.items[first].frame == frame ? first : pd_stacks_push_slowly(stacks, parent, frame);
}

/* The stack in which `parent` calls `frame`, or PD_NONE. */
pd_stack_id pd_stacks_find(const struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame);

/* Prefetches what pd_stacks_push will read. */
static inline void pd_stacks_prefetch(const struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame) {
    __builtin_prefetch(&stacks->nodes.items[parent]);
    pd_table_prefetch(&stacks->later_children, pd_key_of_ids(parent, frame, 0));
}

/* Call this a little after pd_stacks_prefetch. It prefetches the parent's first child. */
static inline void pd_stacks_prefetch_child(const struct pd_stacks *stacks, pd_stack_id parent) {
    __builtin_prefetch(&stacks->nodes.items[stacks->nodes.items[parent].first_child]);
}

/* Finds or adds the stack that extends `callers` with these frames, which are given innermost first. */
pd_stack_id pd_stacks_of_leaf_first(struct pd_stacks *stacks, pd_stack_id callers, const pd_frame_id *frames,
                                    size_t count);

/* Replaces the content of `frames` with those of `stack`, innermost first. */
void pd_stacks_unwind(const struct pd_stacks *stacks, pd_stack_id stack, pd_ids *frames);

/* `costs` is by stack. Adds each cost to all the stack's ancestors, including PD_ROOT. That turns self costs into
 * totals. */
void pd_stacks_accumulate(const struct pd_stacks *stacks, double *costs);

/* By stack: its next sibling, or PD_ROOT. Each list starts at the parent's `first_child`. The caller frees the
 * array. */
pd_stack_id *pd_stacks_next_siblings(const struct pd_stacks *stacks);

/* By stack: its number of frames. The caller frees the array. */
uint32_t *pd_stacks_depths(const struct pd_stacks *stacks);

/* The number of frames in the deepest stack. */
size_t pd_stacks_depth(const struct pd_stacks *stacks);

#endif
