/* Interned strings: equal bytes get one id, and id 0 is the empty string. A zeroed set is ready for use.
 * The bytes never move, and each string has a terminator after it. */
#ifndef PD_STRING_SET_H
#define PD_STRING_SET_H

#include "base/table.h"

struct pd_strings {
    PD_ARRAY(struct pd_text) texts; /* string id - 1 */
    struct pd_table index;
    PD_ARRAY(char *) blocks;
    char *spare;
    size_t spare_size;
};

pd_id pd_strings_intern(struct pd_strings *strings, struct pd_text text);

/* Interns all strings of `from`, in order, and gives each one's id. The caller frees the array. */
pd_id *pd_strings_merge(struct pd_strings *strings, const struct pd_strings *from);

/* A hash of the set. It is equal for sets that were given the same strings in the same order. */
struct pd_key pd_strings_digest(const struct pd_strings *strings);

static inline struct pd_text pd_strings_text(const struct pd_strings *strings, pd_id id) {
    return id ? strings->texts.items[id - 1] : (struct pd_text){"", 0};
}

/* One more than the highest id. */
static inline size_t pd_strings_count(const struct pd_strings *strings) {
    return strings->texts.count + 1;
}

void pd_strings_release(struct pd_strings *strings);

#endif
