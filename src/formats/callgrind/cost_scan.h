/* The fast path for cost lines, which are over nine tenths of a Valgrind file. */
#ifndef PD_CALLGRIND_COST_SCAN_H
#define PD_CALLGRIND_COST_SCAN_H

#include "input/source.h"

/* A digit, '*', '+' or '-', tested without a branch. */
static inline bool pd_callgrind_starts_position(char first) {
    const uint64_t starts = 0x3ffULL << '0' | 1ULL << '*' | 1ULL << '+' | 1ULL << '-';
    return (unsigned char)first < 64 && (starts >> first & 1);
}

/* Takes cost lines for as long as they are buffered and plain: cells of up to seven bytes, single blanks, decimal
 * costs, LF. Adds their costs to `sums`, which has one item per event, and ignores their positions. The first line of
 * any other kind is left in the source. */
void pd_callgrind_scan_costs(struct pd_source *source, size_t position_count, size_t event_count, double *sums);

#endif
