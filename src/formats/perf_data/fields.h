/* Reads little-endian fields from a record. Reading past the end gives zeros and sets `is_short`, so one check
 * afterwards is enough. */
#ifndef PD_PERF_DATA_FIELDS_H
#define PD_PERF_DATA_FIELDS_H

#include "base/bytes.h"
#include "base/text.h"

struct pd_fields {
    struct pd_text rest;
    bool is_short;
};

static inline struct pd_text pd_fields_bytes(struct pd_fields *fields, uint64_t size) {
    struct pd_text taken = pd_text_first(fields->rest, size);
    fields->is_short |= taken.size < size;
    fields->rest = pd_text_after(fields->rest, size);
    return taken;
}

static inline uint64_t pd_fields_number(struct pd_fields *fields, size_t size) {
    struct pd_text bytes = pd_fields_bytes(fields, size);
    return bytes.size == size ? pd_load_little(bytes.data, size) : 0;
}

static inline uint64_t pd_fields_u64(struct pd_fields *fields) {
    return pd_fields_number(fields, 8);
}

static inline uint32_t pd_fields_u32(struct pd_fields *fields) {
    return (uint32_t)pd_fields_number(fields, 4);
}

/* The text up to its terminator, from a field of `size` bytes. */
static inline struct pd_text pd_fields_string(struct pd_fields *fields, uint64_t size) {
    struct pd_text bytes = pd_fields_bytes(fields, size);
    return pd_text_first(bytes, bytes.size ? strnlen(bytes.data, bytes.size) : 0);
}

static inline struct pd_text pd_fields_last_string(struct pd_fields *fields) {
    return pd_fields_string(fields, fields->rest.size);
}

#endif
