#include "formats/perf_script/endings.h"

/* About five lines. Smaller pieces need more look-ups, and larger ones leave more lines to be read singly. */
enum { PIECE_SIZE = 512 };

/* Memory is to follow the stacks, not the addresses in their lines. */
enum { MOST_KNOWN = 1 << 18 };

/* The key of a piece together with all that follows it. */
static struct pd_key key_of_piece(const char *piece, struct pd_key following) {
    struct pd_key key = pd_key_of_bytes(piece, PIECE_SIZE);
    key.low += (following.low ^ following.low >> 32) * 0x9e3779b97f4a7c15U;
    key.high += (following.high ^ following.high >> 16) * 0x85ebca6bU;
    return key;
}

/* Adds the lines that start after a line feed in the last `size` bytes. */
static struct pd_ending extend(struct pd_ending ending, struct pd_text lines, size_t size) {
    const char *from = pd_text_end(lines) - size;
    while (ending.size + 1 < size) {
        const char *feed = memrchr(from, '\n', size - ending.size - 1);
        if (!feed) {
            break;
        }
        ending.size = (uint32_t)(pd_text_end(lines) - feed - 1);
        ending.lines++;
    }
    return ending;
}

struct pd_ending pd_endings_find(struct pd_endings *endings, struct pd_text lines) {
    endings->pending.count = 0;
    struct pd_key key = {0};
    for (size_t size = PIECE_SIZE; size <= lines.size; size += PIECE_SIZE) {
        key = key_of_piece(pd_text_end(lines) - size, key);
        pd_table_prefetch(&endings->index, key);
        PD_PUSH(endings->pending, (struct pd_new_ending){key});
    }
    size_t pieces = endings->pending.count;
    pd_id found = PD_NONE;
    while (pieces && (found = pd_table_find(&endings->index, endings->pending.items[pieces - 1].key)) == PD_NONE) {
        pieces--;
    }
    struct pd_ending known = pieces ? endings->known.items[found] : (struct pd_ending){0};
    struct pd_ending longer = known;
    endings->pending.count = endings->known.count < MOST_KNOWN ? endings->pending.count - pieces : 0;
    for (size_t i = 0; i < endings->pending.count; i++) {
        longer = extend(longer, lines, (pieces + i + 1) * PIECE_SIZE);
        endings->pending.items[i] = (struct pd_new_ending){endings->pending.items[pieces + i].key, longer};
    }
    return known;
}

void pd_endings_learn(struct pd_endings *endings, const struct pd_stacks *stacks, pd_id stack, size_t depth) {
    for (; endings->pending.count; endings->pending.count--) {
        struct pd_new_ending new = PD_LAST(endings->pending);
        for (; depth > new.ending.lines; depth--) {
            stack = stacks->nodes.items[stack].parent;
        }
        new.ending.stack = stack;
        pd_table_set(&endings->index, new.key, (pd_id)endings->known.count);
        PD_PUSH(endings->known, new.ending);
    }
}

void pd_endings_release(struct pd_endings *endings) {
    pd_table_release(&endings->index);
    PD_RELEASE(endings->known);
    PD_RELEASE(endings->pending);
}
