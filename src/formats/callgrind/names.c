#include "formats/callgrind/names.h"

#include "base/number.h"
#include "formats/callgrind/cost_scan.h"

enum { DENSE_IDS_PER_STRING = 16 };

/* Takes `(12)` off the text. `(below main)` is a name. */
static inline bool take_id(struct pd_text *text, uint64_t *id) {
    if (!pd_text_starts(*text, "(")) {
        return false;
    }
    size_t digits = pd_callgrind_leading_decimal(pd_text_after(*text, 1), id);
    size_t end = 1 + digits;
    while (end < text->size && pd_is_digit(text->data[end])) {
        end++;
    }
    bool is_read = digits && (end == 1 + digits || pd_parse_u64((struct pd_text){text->data + 1, end - 1}, id));
    if (!is_read || end == text->size || text->data[end] != ')') {
        return false;
    }
    *text = pd_text_trim_start(pd_text_after(*text, end + 1));
    return true;
}

/* yappi uses ids that it never defines. */
static pd_id name_of_id(struct pd_callgrind_names *names, struct pd_profile *profile, enum pd_callgrind_table table,
                        uint64_t id) {
    pd_id name = id < names->dense[table].count ? names->dense[table].items[id] : PD_NONE;
    name = name == PD_NONE ? pd_table_find(&names->sparse, pd_key_of_number(id, table)) : name;
    if (name != PD_NONE || table != PD_CALLGRIND_FUNCTIONS) {
        return name == PD_NONE ? 0 : name;
    }
    names->scratch.count = 0;
    pd_buffer_format(&names->scratch, "(unnamed %llu)", (unsigned long long)id);
    return pd_profile_string(profile, pd_buffer_text(&names->scratch));
}

static pd_id name_of_text(struct pd_callgrind_names *names, struct pd_profile *profile, enum pd_callgrind_table table,
                          struct pd_text text) {
    if (table != PD_CALLGRIND_FUNCTIONS) {
        return pd_text_is(text, "???") || pd_text_is(text, "~") ? 0 : pd_profile_string(profile, text);
    }
    /* With --compress-mangled=yes, a context is made of ids, as in `(12)'2'(7)`. The first is the function. */
    struct pd_text marks = text;
    uint64_t id;
    if (take_id(&marks, &id) && pd_text_starts(marks, "'")) {
        struct pd_text function = pd_profile_text(profile, name_of_id(names, profile, table, id));
        names->scratch.count = 0;
        pd_buffer_add(&names->scratch, function);
        pd_buffer_add(&names->scratch, marks);
        text = pd_buffer_text(&names->scratch);
    }
    return pd_profile_string(profile, text);
}

pd_id pd_callgrind_read_name(struct pd_callgrind_names *names, struct pd_profile *profile,
                             enum pd_callgrind_table table, struct pd_text text) {
    uint64_t id;
    if (!take_id(&text, &id)) {
        return name_of_text(names, profile, table, text);
    }
    if (!text.size) {
        return name_of_id(names, profile, table, id);
    }
    pd_id name = name_of_text(names, profile, table, text);
    pd_ids *dense = &names->dense[table];
    if (id < DENSE_IDS_PER_STRING * pd_strings_count(&profile->strings)) {
        while (dense->count <= id) {
            PD_PUSH(*dense, PD_NONE);
        }
        dense->items[id] = name;
    } else {
        pd_table_set(&names->sparse, pd_key_of_number(id, table), name);
    }
    return name;
}

void pd_callgrind_names_release(struct pd_callgrind_names *names) {
    for (size_t table = 0; table < PD_CALLGRIND_TABLE_COUNT; table++) {
        PD_RELEASE(names->dense[table]);
    }
    pd_table_release(&names->sparse);
    PD_RELEASE(names->scratch);
}
