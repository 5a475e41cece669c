#include "base/wildcards.h"

#include <assert.h>

enum { LONGEST_PATTERN = 63 };

static struct pd_key key_of(struct pd_text text, bool is_prefix) {
    struct pd_key key = pd_key_of_text(text);
    key.high += is_prefix;
    return key;
}

static size_t initial_of(struct pd_text text) {
    return (unsigned char)text.data[0] % PD_WILDCARD_INITIALS;
}

void pd_wildcards_add(struct pd_wildcards *set, const char *patterns, pd_id value) {
    struct pd_text rest = pd_text_of(patterns);
    for (struct pd_text pattern = pd_text_take_word(&rest); pattern.size; pattern = pd_text_take_word(&rest)) {
        bool is_prefix = pd_text_drop_suffix(&pattern, "*");
        assert(pattern.size && pattern.size <= LONGEST_PATTERN);
        char spelt[LONGEST_PATTERN];
        for (size_t i = 0; i < pattern.size; i++) {
            spelt[i] = pattern.data[i] == '~' ? ' ' : pattern.data[i];
        }
        pattern.data = spelt;
        (is_prefix ? set->prefix_sizes : set->whole_sizes)[initial_of(pattern)] |= (uint64_t)1 << pattern.size;
        pd_table_set(&set->values, key_of(pattern, is_prefix), value);
    }
}

pd_id pd_wildcards_find(const struct pd_wildcards *set, struct pd_text text) {
    if (!text.size) {
        return PD_NONE;
    }
    pd_id found = PD_NONE;
    uint64_t sizes = set->prefix_sizes[initial_of(text)];
    if (text.size <= LONGEST_PATTERN) {
        sizes &= UINT64_MAX >> (LONGEST_PATTERN - text.size);
        if (set->whole_sizes[initial_of(text)] >> text.size & 1) {
            found = pd_table_find(&set->values, key_of(text, false));
        }
    }
    while (found == PD_NONE && sizes) {
        size_t longest = LONGEST_PATTERN - (size_t)__builtin_clzll(sizes);
        found = pd_table_find(&set->values, key_of(pd_text_first(text, longest), true));
        sizes ^= (uint64_t)1 << longest;
    }
    return found;
}

void pd_wildcards_release(struct pd_wildcards *set) {
    pd_table_release(&set->values);
}
