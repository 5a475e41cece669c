#include "base/string_set.h"

enum { FIRST_BLOCK_SIZE = 1024, BLOCK_DOUBLINGS = 8 };

static struct pd_text store(struct pd_strings *strings, struct pd_text text) {
    if (text.size >= strings->spare_size) {
        size_t doublings = strings->blocks.count < BLOCK_DOUBLINGS ? strings->blocks.count : BLOCK_DOUBLINGS;
        strings->spare_size = ((size_t)FIRST_BLOCK_SIZE << doublings) + text.size;
        strings->spare = pd_reallocate(NULL, strings->spare_size, 1);
        PD_PUSH(strings->blocks, strings->spare);
    }
    char *copy = memcpy(strings->spare, text.data, text.size);
    copy[text.size] = '\0';
    strings->spare += text.size + 1;
    strings->spare_size -= text.size + 1;
    return (struct pd_text){copy, text.size};
}

static pd_id intern(struct pd_strings *strings, struct pd_text text, struct pd_key key) {
    pd_id id = pd_table_intern(&strings->index, key, pd_strings_count(strings));
    if (id == pd_strings_count(strings)) {
        PD_PUSH(strings->texts, store(strings, text));
    }
    return id;
}

pd_id pd_strings_intern(struct pd_strings *strings, struct pd_text text) {
    return text.size ? intern(strings, text, pd_key_of_text(text)) : 0;
}

/* By id. The index has them all, so nothing is hashed again. The caller frees the array. */
static struct pd_key *keys_of(const struct pd_strings *strings) {
    struct pd_key *keys = PD_NEW(struct pd_key, pd_strings_count(strings) + 1);
    for (size_t i = 0; i < strings->index.capacity; i++) {
        struct pd_table_slot slot = strings->index.slots[i];
        keys[slot.id_plus_one].low = slot.low;
        keys[slot.id_plus_one].high = slot.high;
    }
    return memmove(keys, keys + 1, pd_strings_count(strings) * sizeof *keys);
}

pd_id *pd_strings_merge(struct pd_strings *strings, const struct pd_strings *from) {
    enum { LOOKAHEAD = 16 };
    size_t count = pd_strings_count(from);
    struct pd_key *keys = keys_of(from);
    pd_id *ids = PD_NEW(pd_id, count);
    for (pd_id id = 1; id < count; id++) {
        pd_table_prefetch(&strings->index, keys[id + LOOKAHEAD < count ? id + LOOKAHEAD : id]);
        ids[id] = intern(strings, pd_strings_text(from, id), keys[id]);
    }
    free(keys);
    return ids;
}

struct pd_key pd_strings_digest(const struct pd_strings *strings) {
    return pd_key_of_bytes(strings->index.slots, strings->index.capacity * sizeof *strings->index.slots);
}

void pd_strings_release(struct pd_strings *strings) {
    PD_EACH (block, strings->blocks) {
        free(*block);
    }
    PD_RELEASE(strings->blocks);
    PD_RELEASE(strings->texts);
    pd_table_release(&strings->index);
    *strings = (struct pd_strings){0};
}
