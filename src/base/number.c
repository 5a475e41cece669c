#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool pd_parse_u64(struct pd_text text, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!pd_is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.data[i] - '0', &sum)) {
            return false;
        }
    }
    *value = sum;
    return text.size > 0;
}

bool pd_parse_u32(struct pd_text text, uint32_t *value) {
    uint64_t wide;
    if (!pd_parse_u64(text, &wide) || wide > UINT32_MAX) {
        return false;
    }
    *value = (uint32_t)wide;
    return true;
}

bool pd_parse_i64(struct pd_text text, int64_t *value) {
    bool negative = pd_text_drop_prefix(&text, "-");
    uint64_t magnitude;
    if (!pd_parse_u64(text, &magnitude) || magnitude > INT64_MAX) {
        return false;
    }
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

bool pd_parse_hex(struct pd_text text, uint64_t *value) {
    pd_text_drop_prefix(&text, "0x");
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (!pd_is_hex_digit(c) || sum >> 60) {
            return false;
        }
        sum = sum << 4 | (uint64_t)(pd_is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    *value = sum;
    return text.size > 0;
}

static size_t take_digits(struct pd_text *text) {
    size_t count = 0;
    while (count < text->size && pd_is_digit(text->data[count])) {
        count++;
    }
    *text = pd_text_after(*text, count);
    return count;
}

static void take_sign(struct pd_text *text) {
    if (!pd_text_drop_prefix(text, "-")) {
        pd_text_drop_prefix(text, "+");
    }
}

static bool is_decimal(struct pd_text text) {
    take_sign(&text);
    size_t digits = take_digits(&text);
    if (pd_text_drop_prefix(&text, ".")) {
        digits += take_digits(&text);
    }
    if (pd_text_drop_prefix(&text, "e") || pd_text_drop_prefix(&text, "E")) {
        take_sign(&text);
        return digits && pd_text_is_digits(text);
    }
    return digits && !text.size;
}

bool pd_parse_number(struct pd_text text, double *value) {
    uint64_t whole;
    if (pd_parse_u64(text, &whole)) {
        *value = (double)whole;
        return true;
    }
    char terminated[96];
    if (!text.size || text.size >= sizeof terminated || !is_decimal(text)) {
        return false;
    }
    memcpy(terminated, text.data, text.size);
    terminated[text.size] = '\0';
    *value = strtod(terminated, NULL);
    return pd_is_sane_cost(*value);
}

bool pd_looks_like_number(struct pd_text text) {
    if (is_decimal(text)) {
        return true;
    }
    take_sign(&text);
    return (text.size == 3 && (!strncasecmp(text.data, "nan", 3) || !strncasecmp(text.data, "inf", 3))) ||
           (text.size == 8 && !strncasecmp(text.data, "infinity", 8));
}

double pd_tidy_fraction(double value) {
    double magnitude = fabs(value);
    double scale = 1; /* keeps twelve significant digits */
    while (magnitude * scale < 1e11) {
        scale *= 10;
    }
    return round(value * scale) / scale;
}
