/* The fast path for cost lines, which are over nine tenths of a Valgrind file. */
#ifndef PD_CALLGRIND_COST_SCAN_H
#define PD_CALLGRIND_COST_SCAN_H

#include "input/source.h"

/* A digit, '*', '+' or '-', tested without a branch. */
static inline bool pd_callgrind_starts_position(char first) {
    const uint64_t starts = 0x3ffULL << '0' | 1ULL << '*' | 1ULL << '+' | 1ULL << '-';
    return (unsigned char)first < 64 && (starts >> first & 1);
}

/* Reads the digits with which `text` starts, and returns how many. It stops after 18, so the value fits an int64_t.
 */
static inline size_t pd_callgrind_leading_decimal(struct pd_text text, uint64_t *value) {
    text = pd_text_first(text, 18);
    size_t size = 0;
    for (*value = 0; size < text.size && pd_is_digit(text.data[size]); size++) {
        *value = *value * 10 + (uint64_t)(text.data[size] - '0');
    }
    return size;
}

/* Takes cost lines for as long as they are buffered and plain. A plain line has up to 64 bytes, cells of up to seven
 * bytes, single blanks, decimal costs, and ends in LF. Adds their costs to `sums`, which has one item per event, and
 * ignores their positions. The first line of any other kind is left in the source. */
void pd_callgrind_scan_costs(struct pd_source *source, size_t position_count, size_t event_count, double *sums);

#endif
