#include "input/json_syntax.h"

#include <math.h>
#include <utf8proc.h>

#include "base/bounds.h"
#include "base/number.h"
#include "input/source.h"

#define QUOTED(number) #number
#define AS_TEXT(number) QUOTED(number)

struct scanner {
    const char *at;
    const char *end;
    pd_buffer closers; /* of the open arrays and objects */
    const char *expected;
    const char *last_item_end;
};

static bool expect(struct scanner *scanner, const char *what) {
    scanner->expected = what;
    return false;
}

static void skip_blanks(struct scanner *scanner) {
    scanner->at = pd_text_trim_start(pd_text_between(scanner->at, scanner->end)).data;
}

static bool take(struct scanner *scanner, char wanted) {
    bool found = scanner->at < scanner->end && *scanner->at == wanted;
    scanner->at += found;
    return found;
}

static bool take_any(struct scanner *scanner, const char *wanted) {
    bool found = scanner->at < scanner->end && *scanner->at && strchr(wanted, *scanner->at);
    scanner->at += found;
    return found;
}

static bool take_digits(struct scanner *scanner) {
    const char *first = scanner->at;
    while (scanner->at < scanner->end && pd_is_digit(*scanner->at)) {
        scanner->at++;
    }
    return scanner->at > first || expect(scanner, "a digit");
}

static bool scan_escape(struct scanner *scanner) {
    if (!take(scanner, 'u')) {
        return take_any(scanner, "\"\\/bfnrt") || expect(scanner, "one of \" \\ / b f n r t u after a backslash");
    }
    for (int i = 0; i < 4; i++) {
        if (!take_any(scanner, "0123456789abcdefABCDEF")) {
            return expect(scanner, "four hexadecimal digits after \\u");
        }
    }
    return true;
}

/* From after the opening quote. */
static bool scan_string(struct scanner *scanner) {
    while (scanner->at < scanner->end && (unsigned char)*scanner->at >= ' ') {
        char c = *scanner->at++;
        if (c == '"') {
            return true;
        }
        if (c == '\\' && !scan_escape(scanner)) {
            return false;
        }
    }
    return expect(scanner, "the string's closing quote");
}

static bool is_in_range(struct pd_text number, bool is_integer) {
    if (is_integer) {
        int64_t signed_value;
        uint64_t unsigned_value;
        return pd_parse_i64(number, &signed_value) || pd_parse_u64(number, &unsigned_value);
    }
    char *terminated = pd_text_copy(number);
    bool is_finite = isfinite(strtod(terminated, NULL));
    free(terminated);
    return is_finite;
}

static bool scan_number(struct scanner *scanner) {
    enum { ALWAYS_IN_RANGE = 18 };
    const char *first = scanner->at;
    take(scanner, '-');
    if (!take(scanner, '0') && !take_digits(scanner)) {
        return false;
    }
    bool has_fraction = take(scanner, '.');
    if (has_fraction && !take_digits(scanner)) {
        return false;
    }
    bool has_exponent = take(scanner, 'e') || take(scanner, 'E');
    if (has_exponent && (take_any(scanner, "+-"), !take_digits(scanner))) {
        return false;
    }
    struct pd_text number = pd_text_between(first, scanner->at);
    if ((has_exponent || number.size > ALWAYS_IN_RANGE) && !is_in_range(number, !has_fraction && !has_exponent)) {
        scanner->at = first;
        return expect(scanner, "a number that fits in 64 bits");
    }
    return true;
}

static bool scan_scalar(struct scanner *scanner) {
    static const char *const WORDS[] = {"true", "false", "null"};
    if (take(scanner, '"')) {
        return scan_string(scanner);
    }
    struct pd_text rest = pd_text_between(scanner->at, scanner->end);
    if (rest.size && (rest.data[0] == '-' || pd_is_digit(rest.data[0]))) {
        return scan_number(scanner);
    }
    for (size_t i = 0; i < PD_COUNT_OF(WORDS); i++) {
        struct pd_text word = pd_text_first(pd_text_of(WORDS[i]), rest.size);
        if (pd_text_equal(word, pd_text_first(rest, word.size))) {
            scanner->at += word.size;
            return !WORDS[i][word.size] || expect(scanner, "a JSON value");
        }
    }
    return expect(scanner, "a JSON value");
}

static bool scan_key(struct scanner *scanner) {
    skip_blanks(scanner);
    if (!take(scanner, '"')) {
        return expect(scanner, "a key in double quotes");
    }
    if (!scan_string(scanner)) {
        return false;
    }
    skip_blanks(scanner);
    return take(scanner, ':') || expect(scanner, "':' after the key");
}

/* Goes in through opening brackets until it has passed a scalar or an empty container. */
static bool descend(struct scanner *scanner) {
    for (;;) {
        if (scanner->closers.count && PD_LAST(scanner->closers) == '}' && !scan_key(scanner)) {
            return false;
        }
        skip_blanks(scanner);
        char closer = take(scanner, '[') ? ']' : take(scanner, '{') ? '}' : '\0';
        if (!closer) {
            return scan_scalar(scanner);
        }
        skip_blanks(scanner);
        if (take(scanner, closer)) {
            return true;
        }
        if (scanner->closers.count == PD_MAX_NESTING) {
            return expect(scanner, "nesting within the limit of " AS_TEXT(PD_MAX_NESTING) " levels");
        }
        PD_PUSH(scanner->closers, closer);
    }
}

/* Goes out through closing brackets until it has passed a comma or the outermost one. */
static bool ascend(struct scanner *scanner) {
    for (pd_buffer *closers = &scanner->closers; closers->count; closers->count--) {
        bool in_array = PD_LAST(*closers) == ']';
        if (in_array && (closers->count == 1 || (closers->count == 2 && closers->items[0] == '}'))) {
            scanner->last_item_end = scanner->at;
        }
        skip_blanks(scanner);
        if (take(scanner, ',')) {
            return true;
        }
        if (!take(scanner, PD_LAST(*closers))) {
            return expect(scanner, in_array ? "',' or ']'" : "',' or '}'");
        }
    }
    return true;
}

struct pd_json_extent pd_json_measure(struct pd_text text) {
    text = pd_text_trim_end(text);
    struct scanner scanner = {.at = text.data, .end = pd_text_end(text)};
    while (descend(&scanner) && ascend(&scanner) && scanner.closers.count) {
    }
    PD_RELEASE(scanner.closers);
    enum pd_json_outcome failure = scanner.at == scanner.end ? PD_JSON_CUT : PD_JSON_FAULTY;
    return (struct pd_json_extent){scanner.expected ? failure : PD_JSON_COMPLETE, scanner.at, scanner.expected,
                                   scanner.last_item_end};
}

void pd_json_explain(struct pd_text text, struct pd_json_extent extent, struct pd_error *error) {
    enum { SHOWN_BYTES = 20 };
    size_t line = 1;
    struct pd_text before = pd_text_between(text.data, extent.stop);
    while (pd_text_split(before, "\n", NULL, &before)) {
        line++;
    }
    struct pd_text after = pd_text_between(extent.stop, pd_text_end(text));
    struct pd_text found = pd_text_first(after, 0);
    while (found.size < after.size && found.size < SHOWN_BYTES && (unsigned char)after.data[found.size] >= ' ') {
        found.size++;
    }
    pd_error_set(error, "line %zu, column %zu: expected %s", line, before.size + 1, extent.expected);
    if (extent.outcome == PD_JSON_CUT) {
        pd_error_set(error, "%s, but the file is cut short", error->message);
    } else if (found.size) {
        pd_error_set(error, "%s, found '%.*s'", error->message, PD_SHOW(found));
    } else {
        pd_error_set(error, "%s, found the byte 0x%02x", error->message, (unsigned char)after.data[0]);
    }
}

bool pd_json_check_syntax(struct pd_text text, struct pd_error *error) {
    struct pd_json_extent extent = pd_json_measure(text);
    if (extent.outcome == PD_JSON_COMPLETE) {
        struct pd_text rest = pd_text_trim_start(pd_text_between(extent.stop, pd_text_end(text)));
        if (!rest.size) {
            return true;
        }
        extent = (struct pd_json_extent){PD_JSON_FAULTY, rest.data, "nothing after the JSON value"};
    }
    pd_json_explain(text, extent, error);
    return false;
}

/* Whether `text` starts with the escape of one of the 1,024 surrogates from `first` on. */
static bool starts_with_surrogate(struct pd_text text, uint64_t first) {
    uint64_t unit;
    return pd_text_drop_prefix(&text, "\\u") && pd_parse_hex(pd_text_first(text, 4), &unit) && unit - first < 0x400;
}

char *pd_json_mend_unicode(struct pd_text text, size_t *size) {
    enum { ESCAPE_SIZE = 6, HIGH = 0xd800, LOW = 0xdc00 };
    pd_buffer mended = {0};
    while (text.size) {
        utf8proc_int32_t character;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)text.data, text.size, &character);
        bool is_valid = step > 0;
        if (starts_with_surrogate(text, HIGH) && starts_with_surrogate(pd_text_after(text, ESCAPE_SIZE), LOW)) {
            step = 2 * ESCAPE_SIZE;
        } else if (starts_with_surrogate(text, HIGH) || starts_with_surrogate(text, LOW)) {
            step = ESCAPE_SIZE;
            is_valid = false;
        } else if (!is_valid || character == '\\') {
            step = is_valid ? 2 : 1;
        }
        pd_buffer_add(&mended, is_valid ? pd_text_first(text, step) : pd_text_of("\xef\xbf\xbd"));
        text = pd_text_after(text, step);
    }
    *size = mended.count;
    PD_EXTEND(mended, *size + PD_SOURCE_PADDING);
    return mended.items;
}
