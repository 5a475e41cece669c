#include "base/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SMALL_TABLE = 4096 };

struct pd_key pd_key_of_bytes(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(size ? bytes : "", size);
    return (struct pd_key){hash.low64, (uint32_t)hash.high64};
}

void pd_table_reserve(struct pd_table *table, size_t count) {
    struct pd_table grown = {.count = table->count, .capacity = 16, .shift = 60};
    while (count > grown.capacity / 8 * 5) {
        grown.capacity *= 2;
        grown.shift--;
    }
    if (grown.capacity <= table->capacity) {
        return;
    }
    /* Small tables grow by a larger factor, or most of the time would go into rehashing. */
    if (table->capacity && grown.capacity < SMALL_TABLE) {
        grown.capacity *= 4;
        grown.shift -= 2;
    }
    /* Not calloc: a fresh page that is first read and then written costs two page faults. */
    grown.slots = pd_reallocate(NULL, grown.capacity, sizeof *grown.slots);
    memset(grown.slots, 0, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < table->capacity; i++) {
        struct pd_table_slot slot = table->slots[i];
        if (slot.id_plus_one) {
            *pd_table_probe(&grown, (struct pd_key){slot.low, slot.high}) = slot;
        }
    }
    free(table->slots);
    *table = grown;
}

void pd_table_set(struct pd_table *table, struct pd_key key, pd_id id) {
    pd_table_intern(table, key, id);
    pd_table_probe(table, key)->id_plus_one = id + 1;
}

void pd_table_release(struct pd_table *table) {
    free(table->slots);
    *table = (struct pd_table){0};
}
