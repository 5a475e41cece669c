/* Numbers from text. Each function reads the whole text or fails, and refuses what would overflow. */
#ifndef PD_NUMBER_H
#define PD_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

bool pd_parse_u64(struct pd_text text, uint64_t *value);
bool pd_parse_u32(struct pd_text text, uint32_t *value);
bool pd_parse_i64(struct pd_text text, int64_t *value);

/* With or without `0x`. */
bool pd_parse_hex(struct pd_text text, uint64_t *value);

/* A decimal with an optional sign, fraction and exponent that passes pd_is_sane_cost. */
bool pd_parse_number(struct pd_text text, double *value);

/* Whether the text was meant as a number, even one that is refused: `1e999`, `nan`, `inf`. */
bool pd_looks_like_number(struct pd_text text);

/* False for NaN and for magnitudes of 2^64 or more. Sums of costs that pass this check cannot overflow. */
static inline bool pd_is_sane_cost(double value) {
    return value > -0x1p64 && value < 0x1p64;
}

/* To the nearest nanosecond, so that printed decimals add up exactly. */
static inline double pd_seconds_to_ns(double seconds) {
    return round(seconds * 1e9);
}

double pd_tidy_fraction(double value);

/* Rounds a fraction to remove its last bits, which depend on the order of summing. Integers are left unchanged. */
static inline double pd_tidy(double value) {
    bool is_fraction = fabs(value) < 0x1p52 && value != (double)(int64_t)value;
    return is_fraction && fabs(value) > 1e-9 ? pd_tidy_fraction(value) : value;
}

#endif
