/* Cells vary in length, so a loop over their bytes would mispredict a branch in nearly each. Instead, 64 bytes at a
 * time become bit masks, in which bit i stands for byte i. Arithmetic on the masks checks all the lines in those bytes
 * at once, and finds their costs:
 *
 *     bytes        +1 * 25\n-3 +2 7\n
 *     cost starts  .....1.. ......1.
 *     cost ends    .......1 .......1
 */
#include "formats/callgrind/cost_scan.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/bounds.h"
#include "base/bytes.h"

#define EACH_BYTE(value) (0x0101010101010101U * (value))

enum { WINDOW = 64 };

typedef signed char vector __attribute__((vector_size(16)));

/* One bit for each byte of a comparison's result. */
static inline uint64_t bits_of(vector matches) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    const char *bytes = (const char *)&matches;
    uint64_t low = (pd_load_little(bytes, 8) & 0x8040201008040201U) * EACH_BYTE(1) >> 56;
    uint64_t high = (pd_load_little(bytes + 8, 8) & 0x8040201008040201U) * EACH_BYTE(1) >> 56;
    return high << 8 | low;
#endif
}

struct byte_classes {
    uint64_t line_ends;
    uint64_t blanks;
    uint64_t digits;
    uint64_t signs;    /* '*', '+' and '-' */
    uint64_t in_cells; /* ASCII from '*' upwards, which covers every way to write a position */
};

static inline struct byte_classes classify(const char *window) {
    struct byte_classes classes = {0};
    for (unsigned at = 0; at < WINDOW; at += sizeof(vector)) {
        vector bytes;
        memcpy(&bytes, window + at, sizeof bytes);
        classes.line_ends |= bits_of(bytes == '\n') << at;
        classes.blanks |= bits_of(bytes == ' ') << at;
        classes.digits |= bits_of((bytes > '/') & (bytes < ':')) << at;
        classes.signs |= bits_of(((bytes | 1) == '+') | (bytes == '-')) << at;
        classes.in_cells |= bits_of(bytes > ')') << at;
    }
    return classes;
}

/* Moves each mark past the run of `members` that it stands on. The addition's carry does the walking. */
static inline uint64_t pass_over(uint64_t marks, uint64_t members) {
    return (marks + members) & ~members;
}

/* Marks each byte at which eight or more members in a row start. */
static inline uint64_t long_runs(uint64_t members) {
    members &= members >> 1;
    members &= members >> 2;
    return members & members >> 4;
}

struct cost_cells {
    uint64_t starts;
    uint64_t ends; /* the byte after each */
    uint64_t line_ends;
    bool is_last; /* a line that is not plain follows */
};

/* The cost cells of the whole, plain lines with which the window starts. */
static inline struct cost_cells find_costs(const char *window, size_t position_count, size_t event_count) {
    struct byte_classes classes = classify(window);
    uint64_t marks = classes.line_ends << 1 | 1;
    uint64_t faults = (marks & ~(classes.digits | classes.signs)) | long_runs(classes.in_cells);
    for (size_t i = 0; i < position_count; i++) {
        uint64_t ends = pass_over(marks, classes.in_cells);
        faults |= (marks & ~classes.in_cells) | (ends & ~classes.blanks);
        marks = ends << 1;
    }
    struct cost_cells cells = {0};
    for (size_t i = 0; i < event_count && marks; i++) {
        uint64_t ends = pass_over(marks, classes.digits);
        faults |= (marks & ~classes.digits) | (ends & ~(classes.blanks | classes.line_ends));
        cells.starts |= marks;
        cells.ends |= ends;
        marks = (ends & classes.blanks) << 1;
    }
    faults |= marks; /* more costs than events */
    cells.line_ends = classes.line_ends & (faults - 1) & ~faults;
    cells.ends &= cells.line_ends ? UINT64_MAX >> __builtin_clzll(cells.line_ends) : 0;
    cells.is_last = faults || !cells.line_ends;
    return cells;
}

/* `count` is from 1 to 7. */
static inline uint64_t decimal_value(const char *at, unsigned count) {
    uint64_t digits = (pd_load_little(at, sizeof digits) & EACH_BYTE(0x0f)) << (64 - 8 * count);
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return digits * (1 + (10000ULL << 32)) >> 32;
}

static inline __attribute__((always_inline)) void scan(struct pd_source *source, size_t position_count,
                                                       size_t event_count, double *sums) {
    uint64_t whole_sums[PD_MAX_METRICS];
    memset(whole_sums, 0, event_count * sizeof *whole_sums);
    const char *window = source->cursor;
    uint64_t line_count = 0;
    /* The zero byte at the end of the buffer stops this, and the padding after it may be read. */
    for (bool goes_on = pd_callgrind_starts_position(*window); goes_on;) {
        struct cost_cells cells = find_costs(window, position_count, event_count);
        for (size_t event = 0; cells.ends; cells.starts &= cells.starts - 1, cells.ends &= cells.ends - 1) {
            unsigned start = (unsigned)__builtin_ctzll(cells.starts);
            unsigned end = (unsigned)__builtin_ctzll(cells.ends);
            whole_sums[event] += decimal_value(window + start, end - start);
            bool ends_line = event_count == 1 || cells.line_ends >> end & 1;
            line_count += ends_line;
            event = (event + 1) * !ends_line;
        }
        window += cells.line_ends ? WINDOW - __builtin_clzll(cells.line_ends) : 0;
        goes_on = !cells.is_last;
    }
    for (size_t i = 0; i < event_count; i++) {
        sums[i] += (double)whole_sums[i];
    }
    source->cursor = window;
    source->line_number += line_count;
}

void pd_callgrind_scan_costs(struct pd_source *source, size_t position_count, size_t event_count, double *sums) {
    /* Valgrind counts one event by default. With a constant there, the sum stays in a register. */
    if (event_count == 1) {
        scan(source, position_count, 1, sums);
    } else {
        scan(source, position_count, event_count, sums);
    }
}
