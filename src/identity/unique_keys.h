/* Tables that find an item by its key, but only if no other item has that key. */
#ifndef PD_UNIQUE_KEYS_H
#define PD_UNIQUE_KEYS_H

#include "base/table.h"

/* Stored in place of the id once a second item has the key. */
#define PD_SHARED_KEY (PD_NONE - 1)

static inline void pd_unique_add(struct pd_table *table, struct pd_key key, pd_id id) {
    if (pd_table_intern(table, key, id) != id) {
        pd_table_set(table, key, PD_SHARED_KEY);
    }
}

/* PD_NONE unless exactly one item has the key. */
static inline pd_id pd_unique_find(const struct pd_table *table, struct pd_key key) {
    pd_id id = pd_table_find(table, key);
    return id == PD_SHARED_KEY ? PD_NONE : id;
}

/* Gives the items of the next key that is unique in both tables, or returns false. Start with `*cursor` at 0. */
static inline bool pd_unique_next_pair(const struct pd_table tables[2], size_t *cursor, pd_id *first, pd_id *second) {
    while (*cursor < tables[0].capacity) {
        struct pd_table_slot slot = tables[0].slots[(*cursor)++];
        *first = slot.id_plus_one - 1;
        *second = pd_unique_find(&tables[1], (struct pd_key){slot.low, slot.high});
        if (*first < PD_SHARED_KEY && *second != PD_NONE) {
            return true;
        }
    }
    return false;
}

#endif
