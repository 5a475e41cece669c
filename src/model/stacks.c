#include "model/stacks.h"

void pd_stacks_init(struct pd_stacks *stacks) {
    *stacks = (struct pd_stacks){0};
    PD_PUSH(stacks->nodes, (struct pd_stack){PD_ROOT, PD_NONE, PD_ROOT});
}

void pd_stacks_release(struct pd_stacks *stacks) {
    PD_RELEASE(stacks->nodes);
    pd_table_release(&stacks->later_children);
}

void pd_stacks_freeze(struct pd_stacks *stacks) {
    PD_SHRINK(stacks->nodes);
    pd_table_release(&stacks->later_children);
}

pd_stack_id pd_stacks_push_slowly(struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame) {
    size_t next = stacks->nodes.count;
    if (next >= PD_NONE) {
        pd_out_of_memory();
    }
    pd_stack_id stack = (pd_stack_id)next;
    if (stacks->nodes.items[parent].first_child == PD_ROOT) {
        stacks->nodes.items[parent].first_child = stack;
    } else {
        stack = pd_table_intern(&stacks->later_children, pd_key_of_ids(parent, frame, 0), next);
    }
    if (stack == next) {
        PD_PUSH(stacks->nodes, (struct pd_stack){parent, frame, PD_ROOT});
    }
    return stack;
}

pd_stack_id pd_stacks_find(const struct pd_stacks *stacks, pd_stack_id parent, pd_frame_id frame) {
    pd_stack_id first = stacks->nodes.items[parent].first_child;
    return stacks->nodes.items[first].frame == frame
               ? first
               : pd_table_find(&stacks->later_children, pd_key_of_ids(parent, frame, 0));
}

pd_stack_id pd_stacks_of_leaf_first(struct pd_stacks *stacks, pd_stack_id callers, const pd_frame_id *frames,
                                    size_t count) {
    pd_stack_id stack = callers;
    while (count) {
        stack = pd_stacks_push(stacks, stack, frames[--count]);
    }
    return stack;
}

void pd_stacks_unwind(const struct pd_stacks *stacks, pd_stack_id stack, pd_ids *frames) {
    frames->count = 0;
    for (; stack != PD_ROOT; stack = stacks->nodes.items[stack].parent) {
        PD_PUSH(*frames, stacks->nodes.items[stack].frame);
    }
}

void pd_stacks_accumulate(const struct pd_stacks *stacks, double *costs) {
    for (size_t stack = stacks->nodes.count - 1; stack > 0; stack--) {
        costs[stacks->nodes.items[stack].parent] += costs[stack];
    }
}

pd_stack_id *pd_stacks_next_siblings(const struct pd_stacks *stacks) {
    const struct pd_stack *nodes = stacks->nodes.items;
    pd_stack_id *next = PD_NEW(pd_stack_id, stacks->nodes.count);
    for (pd_stack_id stack = 1; stack < stacks->nodes.count; stack++) {
        pd_stack_id first = nodes[nodes[stack].parent].first_child;
        if (stack != first) {
            next[stack] = next[first];
            next[first] = stack;
        }
    }
    return next;
}

uint32_t *pd_stacks_depths(const struct pd_stacks *stacks) {
    uint32_t *depths = PD_NEW(uint32_t, stacks->nodes.count);
    for (size_t i = 1; i < stacks->nodes.count; i++) {
        depths[i] = depths[stacks->nodes.items[i].parent] + 1;
    }
    return depths;
}

size_t pd_stacks_depth(const struct pd_stacks *stacks) {
    uint32_t *depths = pd_stacks_depths(stacks);
    size_t deepest = 0;
    for (size_t i = 1; i < stacks->nodes.count; i++) {
        deepest = depths[i] > deepest ? depths[i] : deepest;
    }
    free(depths);
    return deepest;
}
