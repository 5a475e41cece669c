/* JFR's encodings of numbers and strings. A cursor that runs out of bytes, or meets an unknown encoding, is broken: it
 * gives zeros from then on, so its user checks once, at the end of a record. */
#ifndef PD_JFR_CURSOR_H
#define PD_JFR_CURSOR_H

#include "base/buffer.h"

struct pd_jfr_cursor {
    const char *at;
    const char *end;
    bool is_broken;
};

static inline void pd_jfr_break(struct pd_jfr_cursor *cursor) {
    cursor->at = cursor->end;
    cursor->is_broken = true;
}

static inline uint8_t pd_jfr_take_byte(struct pd_jfr_cursor *cursor) {
    if (cursor->at == cursor->end) {
        cursor->is_broken = true;
        return 0;
    }
    return (uint8_t)*cursor->at++;
}

/* Seven bits a byte, the low ones first. A ninth byte gives all its eight. */
static inline uint64_t pd_jfr_take_number(struct pd_jfr_cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = pd_jfr_take_byte(cursor);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    return number | (uint64_t)pd_jfr_take_byte(cursor) << 56;
}

/* Of items that take a byte or more each. */
static inline size_t pd_jfr_take_count(struct pd_jfr_cursor *cursor) {
    uint64_t count = pd_jfr_take_number(cursor);
    if (count > (uint64_t)(cursor->end - cursor->at)) {
        pd_jfr_break(cursor);
        return 0;
    }
    return count;
}

struct pd_text pd_jfr_take_bytes(struct pd_jfr_cursor *cursor, size_t size);

/* Appends the string as UTF-8, unless `into` is NULL. For one that lies in the pool of strings, it gives the id there
 * instead; else 0. */
uint64_t pd_jfr_take_string(struct pd_jfr_cursor *cursor, pd_buffer *into);

#endif
