/* Parsed JSON: the one C shim over simdjson's DOM.
 *
 * Every accessor takes a value of any type, a missing one too, so look-ups chain without checks in between:
 * pd_json_text(pd_json_get(pd_json_get(document, "meta"), "url")) is empty unless the whole path is there. */
#ifndef PD_JSON_H
#define PD_JSON_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* A handle to a value. The handle, and any text taken from it, is valid until its parser is next used or freed. A
 * zeroed handle is a missing value. */
struct pd_json {
    const void *document;
    size_t position;
};

enum pd_json_type {
    PD_JSON_MISSING,
    PD_JSON_NULL,
    PD_JSON_BOOLEAN,
    PD_JSON_NUMBER,
    PD_JSON_STRING,
    PD_JSON_ARRAY,
    PD_JSON_OBJECT,
};

struct pd_json_parser;

__attribute__((returns_nonnull)) struct pd_json_parser *pd_json_parser_new(void);
void pd_json_parser_free(struct pd_json_parser *parser);

/* Parses one value, which keeps no pointer into `text`. PD_SOURCE_PADDING bytes after `text` must be readable, as they
 * are for all text from a source. Invalid UTF-8 and lone surrogates in strings become U+FFFD.
 * An error reads "line 3, column 7: expected ...". */
PD_MUST_CHECK bool pd_json_parse(struct pd_json_parser *parser, struct pd_text text, struct pd_json *root,
                                 struct pd_error *error);

enum pd_json_type pd_json_type(struct pd_json value);

/* Neither missing nor null. */
static inline bool pd_json_is_set(struct pd_json value) {
    return value.document && pd_json_type(value) != PD_JSON_NULL;
}

/* An object's member. */
struct pd_json pd_json_get(struct pd_json object, const char *key);

/* Several members in one pass, which is quickest when `keys` are in the order of the file. */
void pd_json_pick(struct pd_json object, const char *const *keys, size_t count, struct pd_json *values);

/* A string's bytes, with a terminator after them. Empty for any other value. */
struct pd_text pd_json_text(struct pd_json value);

bool pd_json_is_true(struct pd_json value);

/* These write nothing when they return false. A number must pass pd_is_sane_cost; an integer may be written 5.0. */
bool pd_json_number(struct pd_json value, double *number);
bool pd_json_integer(struct pd_json value, int64_t *integer);

struct pd_json_cursor {
    struct pd_json next;
    struct pd_json end;
};

/* for (struct pd_json_cursor items = pd_json_items(array); pd_json_next_item(&items, &item);)
 * A value of another type has no items or members. */
struct pd_json_cursor pd_json_items(struct pd_json array);
bool pd_json_next_item(struct pd_json_cursor *items, struct pd_json *item);

static inline size_t pd_json_length(struct pd_json array) {
    size_t length = 0;
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(array); pd_json_next_item(&items, &item);) {
        length++;
    }
    return length;
}

/* The number of an object's members, at once. It is too low for an object of over 16 million. */
size_t pd_json_member_estimate(struct pd_json object);

struct pd_json_cursor pd_json_members(struct pd_json object);
bool pd_json_next_member(struct pd_json_cursor *members, struct pd_text *key, struct pd_json *value);

#endif
