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

pd_id pd_strings_intern(struct pd_strings *strings, struct pd_text text) {
    if (!text.size) {
        return 0;
    }
    pd_id id = pd_table_intern(&strings->index, pd_key_of_text(text), pd_strings_count(strings));
    if (id == pd_strings_count(strings)) {
        PD_PUSH(strings->texts, store(strings, text));
    }
    return id;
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
