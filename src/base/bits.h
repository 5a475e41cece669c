/* A set of small numbers, one bit each. A zeroed one is empty; PD_RELEASE frees it. */
#ifndef PD_BITS_H
#define PD_BITS_H

#include <stdbool.h>

#include "base/array.h"

typedef PD_ARRAY(uint64_t) pd_bits;

static inline bool pd_bits_has(const pd_bits *bits, size_t number) {
    return number / 64 < bits->count && (bits->items[number / 64] >> number % 64 & 1);
}

static inline void pd_bits_add(pd_bits *bits, size_t number) {
    if (number / 64 >= bits->count) {
        PD_EXTEND(*bits, number / 64 + 1);
    }
    bits->items[number / 64] |= (uint64_t)1 << number % 64;
}

/* The smallest member that is at least `number`, or SIZE_MAX. */
static inline size_t pd_bits_next(const pd_bits *bits, size_t number) {
    for (size_t word = number / 64; word < bits->count; number = ++word * 64) {
        uint64_t rest = bits->items[word] >> number % 64;
        if (rest) {
            return number + (size_t)__builtin_ctzll(rest);
        }
    }
    return SIZE_MAX;
}

#endif
