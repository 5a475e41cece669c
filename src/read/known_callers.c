#include "read/known_callers.h"

/* Bounds the cache, since memory should grow with the number of stacks and not with the number of addresses in them. */
enum { MOST_KNOWN = 1 << 18 };

/* The key of a piece together with all that follows it. */
static struct pd_key key_of_ending(const char *piece, size_t size, struct pd_key following) {
    struct pd_key key = pd_key_of_bytes(piece, size);
    key.low += (following.low ^ following.low >> 32) * 0x9e3779b97f4a7c15U;
    key.high += (following.high ^ following.high >> 16) * 0x85ebca6bU;
    return key;
}

size_t pd_known_callers_find(struct pd_known_callers *known, struct pd_text list, pd_stack_id *stack) {
    known->keys.count = 0;
    struct pd_key key = {0};
    for (size_t size = known->piece_size; size <= list.size; size += known->piece_size) {
        key = key_of_ending(pd_text_end(list) - size, known->piece_size, key);
        pd_table_prefetch(&known->stacks, key);
        PD_PUSH(known->keys, key);
    }
    for (size_t pieces = known->keys.count; pieces; pieces--) {
        *stack = pd_table_find(&known->stacks, known->keys.items[pieces - 1]);
        if (*stack != PD_NONE) {
            return pieces;
        }
    }
    *stack = PD_ROOT;
    return 0;
}

void pd_known_callers_add(struct pd_known_callers *known, size_t pieces, pd_stack_id stack) {
    if (known->stacks.count < MOST_KNOWN) {
        pd_table_intern(&known->stacks, known->keys.items[pieces - 1], stack);
    }
}

void pd_known_callers_release(struct pd_known_callers *known) {
    pd_table_release(&known->stacks);
    PD_RELEASE(known->keys);
}
