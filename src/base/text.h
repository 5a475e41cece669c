/* Borrowed bytes: a pointer and a length, with no terminator and no promise of valid UTF-8. */
#ifndef PD_TEXT_H
#define PD_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct pd_text {
    const char *data; /* may be NULL when size is 0 */
    size_t size;
};

/* For "%.*s" in messages. Long text is cut, since it may be a whole line of input. */
#define PD_SHOW(text) (int)((text).size > 160 ? 160 : (text).size), ((text).data ? (text).data : "")

static inline bool pd_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool pd_is_hex_digit(char c) {
    return pd_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

static inline bool pd_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* NULL gives empty text. */
static inline struct pd_text pd_text_of(const char *string) {
    return (struct pd_text){string, string ? strlen(string) : 0};
}

static inline struct pd_text pd_text_between(const char *begin, const char *end) {
    return (struct pd_text){begin, (size_t)(end - begin)};
}

static inline const char *pd_text_end(struct pd_text text) {
    return text.size ? text.data + text.size : text.data;
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct pd_text pd_text_first(struct pd_text text, size_t size) {
    return (struct pd_text){text.data, size < text.size ? size : text.size};
}

/* What follows the first `size` bytes; empty if there are fewer. */
static inline struct pd_text pd_text_after(struct pd_text text, size_t size) {
    return size < text.size ? (struct pd_text){text.data + size, text.size - size}
                            : (struct pd_text){pd_text_end(text), 0};
}

static inline bool pd_text_equal(struct pd_text a, struct pd_text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool pd_text_is(struct pd_text text, const char *string) {
    return pd_text_equal(text, pd_text_of(string));
}

static inline bool pd_text_starts(struct pd_text text, const char *prefix) {
    return !prefix[0] ||
           (text.size && text.data[0] == prefix[0] && pd_text_is(pd_text_first(text, strlen(prefix)), prefix));
}

static inline bool pd_text_ends(struct pd_text text, const char *suffix) {
    size_t size = strlen(suffix);
    return text.size >= size && pd_text_is(pd_text_after(text, text.size - size), suffix);
}

/* Removes the prefix if it is there, and says whether it was. */
static inline bool pd_text_drop_prefix(struct pd_text *text, const char *prefix) {
    if (!pd_text_starts(*text, prefix)) {
        return false;
    }
    *text = pd_text_after(*text, strlen(prefix));
    return true;
}

static inline bool pd_text_drop_suffix(struct pd_text *text, const char *suffix) {
    if (!pd_text_ends(*text, suffix)) {
        return false;
    }
    text->size -= strlen(suffix);
    return true;
}

static inline struct pd_text pd_text_trim_start(struct pd_text text) {
    while (text.size && pd_is_space(text.data[0])) {
        text.data++;
        text.size--;
    }
    return text;
}

static inline struct pd_text pd_text_trim_end(struct pd_text text) {
    while (text.size && pd_is_space(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

static inline struct pd_text pd_text_trim(struct pd_text text) {
    return pd_text_trim_end(pd_text_trim_start(text));
}

/* Bytewise order, as strcmp. */
int pd_text_compare(struct pd_text a, struct pd_text b);
bool pd_text_contains(struct pd_text text, const char *needle);

/* Cuts at the first (or last) `separator`. If there is none, returns false and writes nothing. Either part may be
 * NULL. */
bool pd_text_split(struct pd_text text, const char *separator, struct pd_text *before, struct pd_text *after);
bool pd_text_split_last(struct pd_text text, const char *separator, struct pd_text *before, struct pd_text *after);

/* Takes the first (or last) run of non-blank bytes off `rest`, with the blanks around it. Empty when none is left. */
struct pd_text pd_text_take_word(struct pd_text *rest);
struct pd_text pd_text_take_last_word(struct pd_text *rest);

/* Takes one line off `rest`, without its end and trailing blanks. False when `rest` is empty. */
bool pd_text_take_line(struct pd_text *rest, struct pd_text *line);

/* All three are false for empty text. */
bool pd_text_is_digits(struct pd_text text);
bool pd_text_is_hex_digits(struct pd_text text);
bool pd_text_is_made_of(struct pd_text text, const char *bytes);

/* What follows the last slash or backslash. */
struct pd_text pd_text_basename(struct pd_text path);

/* The directory part of a path, with its final separator. */
static inline struct pd_text pd_path_directory(struct pd_text path) {
    return pd_text_first(path, path.size - pd_text_basename(path).size);
}

/* A terminated copy, which the caller frees. */
__attribute__((returns_nonnull)) char *pd_text_copy(struct pd_text text);

#endif
