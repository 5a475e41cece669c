/* The hash table that all of profdiff uses. It maps 96-bit keys to ids. A zeroed table is empty.
 *
 * A key is either up to three ids, stored exactly, or a hash of longer content. The slot stores the whole key, so a
 * look-up costs one cache miss and never compares the content. Among a billion distinct contents, the chance that any
 * two have the same hash is below 1e-11. */
#ifndef PD_TABLE_H
#define PD_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"
#include "base/text.h"

struct pd_key {
    uint64_t low;
    uint32_t high;
};

struct pd_table_slot {
    uint64_t low;
    uint32_t high;
    uint32_t id_plus_one; /* 0 in an empty slot */
};

struct pd_table {
    struct pd_table_slot *slots;
    size_t count;
    size_t capacity; /* a power of two, or 0 */
    unsigned shift;  /* turns 64 mixed bits into a slot's index */
};

static inline struct pd_key pd_key_of_ids(uint32_t a, uint32_t b, uint32_t c) {
    return (struct pd_key){(uint64_t)a << 32 | b, c};
}

static inline struct pd_key pd_key_of_number(uint64_t number, uint32_t scope) {
    return (struct pd_key){number, scope};
}

/* A struct given as bytes must have no padding. */
struct pd_key pd_key_of_bytes(const void *bytes, size_t size);

static inline struct pd_key pd_key_of_text(struct pd_text text) {
    return pd_key_of_bytes(text.data, text.size);
}

static inline struct pd_key pd_key_of_texts(struct pd_text first, struct pd_text second) {
    struct pd_key key = pd_key_of_text(first);
    key.low ^= pd_key_of_text(second).low >> 1;
    return key;
}

static inline size_t pd_table_home(const struct pd_table *table, struct pd_key key) {
    uint64_t mixed = (key.low ^ key.low >> 29) * 0x9e3779b97f4a7c15U + key.high * 0xc2b2ae3d27d4eb4fU;
    return (size_t)(mixed >> table->shift);
}

/* The key's slot, or the empty one where it would go. The table must have slots. */
static inline struct pd_table_slot *pd_table_probe(const struct pd_table *table, struct pd_key key) {
    for (size_t at = pd_table_home(table, key);; at = (at + 1) & (table->capacity - 1)) {
        struct pd_table_slot *slot = &table->slots[at];
        if ((slot->low == key.low && slot->high == key.high) || !slot->id_plus_one) {
            return slot;
        }
    }
}

/* The key's id, or PD_NONE. */
static inline pd_id pd_table_find(const struct pd_table *table, struct pd_key key) {
    return table->capacity ? pd_table_probe(table, key)->id_plus_one - 1 : PD_NONE;
}

/* Starts loading the key's slot, for a look-up a little later. */
static inline void pd_table_prefetch(const struct pd_table *table, struct pd_key key) {
    if (table->capacity) {
        __builtin_prefetch(&table->slots[pd_table_home(table, key)]);
    }
}

/* Makes room for `count` keys in all. */
void pd_table_reserve(struct pd_table *table, size_t count);

/* The key's id. A new key gets `next_id`, usually the length of the array that the table indexes. */
static inline pd_id pd_table_intern(struct pd_table *table, struct pd_key key, size_t next_id) {
    if (table->count >= table->capacity / 8 * 5) {
        pd_table_reserve(table, table->count + 1);
    }
    struct pd_table_slot *slot = pd_table_probe(table, key);
    if (!slot->id_plus_one) {
        if (next_id >= PD_NONE) {
            pd_out_of_memory();
        }
        *slot = (struct pd_table_slot){key.low, key.high, (uint32_t)next_id + 1};
        table->count++;
    }
    return slot->id_plus_one - 1;
}

/* Adds the key or replaces its id, which must not be PD_NONE. */
void pd_table_set(struct pd_table *table, struct pd_key key, pd_id id);

void pd_table_release(struct pd_table *table);

#endif
