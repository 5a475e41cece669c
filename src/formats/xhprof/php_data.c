/*     a:2:{s:2:"ct";i:1;s:2:"wt";d:1.5;}     an array of two pairs
 *     s:5:"a"b;c";                           five bytes, not escaped
 *     b:0;  N;  O:3:"Foo":1:{...}            false, null, an object
 */
#include "formats/xhprof/php_data.h"

#include "base/bounds.h"
#include "base/number.h"

struct open_array {
    uint64_t pairs_left;
    bool is_list;
    bool has_pairs;
};

struct converter {
    struct pd_text rest;
    pd_buffer *json;
    PD_ARRAY(struct open_array) open;
    const char *expected;
};

static bool expect(struct converter *converter, const char *what) {
    converter->expected = what;
    return false;
}

static void add(struct converter *converter, const char *json) {
    pd_buffer_add(converter->json, pd_text_of(json));
}

/* Takes a count and the text that must follow it. */
static bool take_count(struct pd_text *text, const char *follower, uint64_t *count) {
    size_t digits = 0;
    while (digits < text->size && pd_is_digit(text->data[digits])) {
        digits++;
    }
    struct pd_text after = pd_text_after(*text, digits);
    if (!pd_parse_u64(pd_text_first(*text, digits), count) || !pd_text_drop_prefix(&after, follower)) {
        return false;
    }
    *text = after;
    return true;
}

bool pd_starts_php_array(struct pd_text text) {
    uint64_t count;
    return pd_text_drop_prefix(&text, "a:") && take_count(&text, ":{", &count);
}

static bool take_string(struct converter *converter, const char *follower, struct pd_text *string) {
    uint64_t size;
    if (!take_count(&converter->rest, ":\"", &size)) {
        return expect(converter, "a string's length");
    }
    *string = pd_text_first(converter->rest, size);
    converter->rest = pd_text_after(converter->rest, size);
    return pd_text_drop_prefix(&converter->rest, follower) ||
           expect(converter, "a string to end where its length says");
}

static void add_string(struct converter *converter, struct pd_text string) {
    add(converter, "\"");
    size_t added = 0;
    for (size_t i = 0; i < string.size; i++) {
        unsigned char byte = (unsigned char)string.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\') {
            pd_buffer_add(converter->json, pd_text_between(string.data + added, string.data + i));
            pd_buffer_format(converter->json, "\\u%04x", byte);
            added = i + 1;
        }
    }
    pd_buffer_add(converter->json, pd_text_after(string, added));
    add(converter, "\"");
}

static bool take_number(struct converter *converter, double *number) {
    struct pd_text digits;
    struct pd_text after;
    if (!pd_text_split(converter->rest, ";", &digits, &after) || !pd_parse_number(digits, number)) {
        return expect(converter, "a finite number and ';'");
    }
    converter->rest = after;
    return true;
}

static bool convert_number(struct converter *converter) {
    const char *start = converter->rest.data;
    double number;
    if (!take_number(converter, &number)) {
        return false;
    }
    struct pd_text digits = pd_text_between(start, converter->rest.data - 1);
    if (digits.size < 16 && pd_text_is_digits(digits) && (digits.size == 1 || digits.data[0] != '0')) {
        pd_buffer_add(converter->json, digits); /* nearly all numbers, and far quicker than printing them */
    } else {
        pd_buffer_format(converter->json, "%.17g", number);
    }
    return true;
}

static bool open_array(struct converter *converter) {
    struct open_array array = {0};
    if (!take_count(&converter->rest, ":{", &array.pairs_left)) {
        return expect(converter, "an array's length and '{'");
    }
    if (converter->open.count == PD_MAX_NESTING) {
        return expect(converter, "arrays nested within the limit");
    }
    array.is_list = pd_text_starts(converter->rest, "i:0;");
    add(converter, array.is_list ? "[" : "{");
    PD_PUSH(converter->open, array);
    return true;
}

static bool convert_value(struct converter *converter) {
    struct pd_text *rest = &converter->rest;
    struct pd_text string;
    if (pd_text_drop_prefix(rest, "i:") || pd_text_drop_prefix(rest, "d:")) {
        return convert_number(converter);
    }
    if (pd_text_drop_prefix(rest, "a:")) {
        return open_array(converter);
    }
    if (pd_text_drop_prefix(rest, "O:")) {
        return take_string(converter, "\":", &string) && open_array(converter);
    }
    if (pd_text_drop_prefix(rest, "s:")) {
        return take_string(converter, "\";", &string) && (add_string(converter, string), true);
    }
    const char *word = pd_text_drop_prefix(rest, "N;")     ? "null"
                       : pd_text_drop_prefix(rest, "b:0;") ? "false"
                       : pd_text_drop_prefix(rest, "b:1;") ? "true"
                                                           : NULL;
    add(converter, word);
    return word || expect(converter, "a serialized PHP value");
}

static bool convert_key(struct converter *converter, bool is_list) {
    struct pd_text key;
    if (pd_text_drop_prefix(&converter->rest, "i:")) {
        const char *start = converter->rest.data;
        double number;
        if (!take_number(converter, &number)) {
            return false;
        }
        key = pd_text_between(start, converter->rest.data - 1);
    } else if (!pd_text_drop_prefix(&converter->rest, "s:")) {
        return expect(converter, "an array's next key");
    } else if (!take_string(converter, "\";", &key)) {
        return false;
    }
    /* PHP puts single ones in the names of anonymous classes and private members. */
    if (memmem(key.data, key.size, "\0\0", 2)) {
        return expect(converter, "a key without a block of zero bytes");
    }
    if (!is_list) {
        add_string(converter, key);
        add(converter, ":");
    }
    return true;
}

static bool continue_array(struct converter *converter) {
    struct open_array *array = &PD_LAST(converter->open);
    if (!array->pairs_left) {
        add(converter, array->is_list ? "]" : "}");
        converter->open.count--;
        return pd_text_drop_prefix(&converter->rest, "}") || expect(converter, "'}' after an array's last value");
    }
    add(converter, array->has_pairs ? "," : "");
    array->has_pairs = true;
    array->pairs_left--;
    return convert_key(converter, array->is_list) && convert_value(converter);
}

const char *pd_php_data_to_json(struct pd_text *rest, pd_buffer *json) {
    struct converter converter = {*rest, json};
    for (bool is_sound = convert_value(&converter); is_sound && converter.open.count;) {
        is_sound = continue_array(&converter);
    }
    PD_RELEASE(converter.open);
    *rest = converter.rest;
    return converter.expected;
}
