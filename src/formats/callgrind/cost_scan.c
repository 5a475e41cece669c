/* Cells vary in length, so a loop over their bytes would mispredict a branch in nearly each. Here a cell is one 64-bit
 * word, and arithmetic finds both its end and its value. */
#include "formats/callgrind/cost_scan.h"

#include <endian.h>

#include "base/bounds.h"

#define EACH_BYTE(value) (0x0101010101010101U * (value))

static inline uint64_t load_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* The index of the first byte whose top bit is set in `marks`, or 7 if there is none. */
static inline unsigned first_marked(uint64_t marks) {
    return (unsigned)__builtin_ctzll((marks & EACH_BYTE(0x80)) | 1ULL << 63) / 8;
}

/* `digits` holds one digit's value per byte, the first in the lowest. `count` is from 1 to 7. */
static inline uint64_t decimal_value(uint64_t digits, unsigned count) {
    digits <<= 64 - 8 * count;
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return digits * (1 + (10000ULL << 32)) >> 32;
}

/* Where the costs begin, or NULL. Positions are written with bytes from '*' upwards. */
static inline const char *skip_positions(const char *at, size_t count) {
    for (size_t i = 0; i < count; i++) {
        unsigned size = first_marked(load_word(at) - EACH_BYTE('*'));
        if (!size || at[size] != ' ') {
            return NULL;
        }
        at += size + 1;
    }
    return at;
}

/* Moves `at` past the line's end and returns the number of costs, or 0 if the line is not plain. */
static inline size_t take_costs(const char **at, size_t event_count, uint64_t *costs) {
    for (size_t i = 0; i < event_count; i++) {
        uint64_t digits = load_word(*at) ^ EACH_BYTE('0');
        unsigned size = first_marked((digits + EACH_BYTE(0x80 - 10)) | digits);
        if (!size) {
            return 0;
        }
        costs[i] = decimal_value(digits, size);
        char after = (*at)[size];
        *at += size + 1;
        if (after != ' ') {
            return after == '\n' ? i + 1 : 0;
        }
    }
    return 0;
}

static inline __attribute__((always_inline)) void scan(struct pd_source *source, size_t position_count,
                                                       size_t event_count, double *sums) {
    ptrdiff_t longest_line = (ptrdiff_t)((position_count + event_count) * sizeof(uint64_t));
    const char *line = source->cursor;
    uint64_t line_count = 0;
    uint64_t whole_sums[PD_MAX_METRICS];
    uint64_t costs[PD_MAX_METRICS];
    memset(whole_sums, 0, event_count * sizeof *whole_sums);
    while (source->end - line >= longest_line && pd_callgrind_starts_position(*line)) {
        const char *at = skip_positions(line, position_count);
        size_t cost_count = at ? take_costs(&at, event_count, costs) : 0;
        if (!cost_count) {
            break;
        }
        for (size_t i = 0; i < cost_count; i++) {
            whole_sums[i] += costs[i];
        }
        line = at;
        line_count++;
    }
    for (size_t i = 0; i < event_count; i++) {
        sums[i] += (double)whole_sums[i];
    }
    source->cursor = line;
    source->line_number += line_count;
}

void pd_callgrind_scan_costs(struct pd_source *source, size_t position_count, size_t event_count, double *sums) {
    /* With constant counts, the loops over cells vanish. These two are Valgrind's default and --dump-instr=yes. */
    if (event_count == 1 && position_count == 1) {
        scan(source, 1, 1, sums);
    } else if (event_count == 1 && position_count == 2) {
        scan(source, 2, 1, sums);
    } else {
        scan(source, position_count, event_count, sums);
    }
}
