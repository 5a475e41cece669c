#include "base/wildcards.h"

enum { TEXT_ENDS = 256, ANYTHING_FOLLOWS };

static struct pd_key step(pd_id node, unsigned symbol) {
    return pd_key_of_ids(node, symbol, 0);
}

void pd_wildcards_add(struct pd_wildcards *set, const char *patterns, pd_id value) {
    struct pd_text rest = pd_text_of(patterns);
    for (struct pd_text pattern = pd_text_take_word(&rest); pattern.size; pattern = pd_text_take_word(&rest)) {
        unsigned ending = pd_text_drop_suffix(&pattern, "*") ? ANYTHING_FOLLOWS : TEXT_ENDS;
        pd_id node = 0;
        for (size_t i = 0; i < pattern.size; i++) {
            unsigned char byte = pattern.data[i] == '~' ? ' ' : pattern.data[i];
            node = pd_table_intern(&set->steps, step(node, byte), set->steps.count + 1);
        }
        pd_table_set(&set->steps, step(node, ending), value);
    }
}

pd_id pd_wildcards_find(const struct pd_wildcards *set, struct pd_text text) {
    pd_id found = PD_NONE;
    pd_id node = 0;
    for (size_t i = 0; node != PD_NONE; i++) {
        pd_id value = pd_table_find(&set->steps, step(node, ANYTHING_FOLLOWS));
        found = value == PD_NONE ? found : value;
        if (i == text.size) {
            value = pd_table_find(&set->steps, step(node, TEXT_ENDS));
            return value == PD_NONE ? found : value;
        }
        node = pd_table_find(&set->steps, step(node, (unsigned char)text.data[i]));
    }
    return found;
}

void pd_wildcards_release(struct pd_wildcards *set) {
    pd_table_release(&set->steps);
}
