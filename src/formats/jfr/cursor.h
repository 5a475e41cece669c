/* JFR's encodings of numbers and strings. A cursor that runs out of bytes, or meets an unknown encoding, is broken and
 * gives zeros from then on. So the caller needs to check it only once, at the end of a record. */
#ifndef PD_JFR_CURSOR_H
#define PD_JFR_CURSOR_H

#include "base/buffer.h"
#include "base/bytes.h"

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

/* Passes over `count` numbers, a word of eight bytes at a time. A byte below 0x80 is the last of its number. Numbers of
 * nine bytes, which may end in any byte, and those near the cursor's end are taken one by one. */
static inline void pd_jfr_skip_numbers(struct pd_jfr_cursor *cursor, size_t count) {
    enum { WORD = sizeof(uint64_t) };
    const uint64_t each_byte = 0x0101010101010101U;
    for (const char *word = cursor->at; count && !cursor->is_broken;) {
        uint64_t ends = cursor->end - word >= WORD ? ~pd_load_little(word, WORD) >> 7 & each_byte : 0;
        if (!ends || word + __builtin_ctzll(ends) / 8 - cursor->at >= WORD) {
            pd_jfr_take_number(cursor);
            word = cursor->at;
            count--;
            continue;
        }
        uint64_t running_counts = ends * each_byte; /* byte i says how many numbers end in bytes 0 to i */
        size_t in_word = running_counts >> 56;
        if (in_word >= count) {
            uint64_t reach_count = (running_counts + (0x80 - count) * each_byte) & 0x80 * each_byte;
            cursor->at = word + __builtin_ctzll(reach_count) / 8 + 1;
            return;
        }
        count -= in_word;
        word += WORD;
        cursor->at = word - __builtin_clzll(ends) / 8;
    }
}

/* The length of an array or a string. Each item takes at least a byte, so a larger count breaks the cursor. */
static inline size_t pd_jfr_take_count(struct pd_jfr_cursor *cursor) {
    uint64_t count = pd_jfr_take_number(cursor);
    if (count > (uint64_t)(cursor->end - cursor->at)) {
        pd_jfr_break(cursor);
        return 0;
    }
    return count;
}

struct pd_text pd_jfr_take_bytes(struct pd_jfr_cursor *cursor, size_t size);

/* Appends the string as UTF-8, unless `into` is NULL. If the string is only a reference to the pool of strings, appends
 * nothing and returns its id in that pool. Otherwise returns 0. */
uint64_t pd_jfr_take_string(struct pd_jfr_cursor *cursor, pd_buffer *into);

#endif
