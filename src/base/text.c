#include "base/text.h"

#include "base/array.h"

int pd_text_compare(struct pd_text a, struct pd_text b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : PD_ORDER(a.size, b.size);
}

bool pd_text_contains(struct pd_text text, const char *needle) {
    return pd_text_split(text, needle, NULL, NULL);
}

static bool split_at(struct pd_text text, const char *found, size_t size, struct pd_text *before,
                     struct pd_text *after) {
    if (found && before) {
        *before = pd_text_between(text.data, found);
    }
    if (found && after) {
        *after = pd_text_between(found + size, pd_text_end(text));
    }
    return found != NULL;
}

/* The search for the separator's first byte is vectorised; memmem sets up a table on each call, which costs more on
 * names and lines. */
bool pd_text_split(struct pd_text text, const char *separator, struct pd_text *before, struct pd_text *after) {
    size_t size = strlen(separator);
    for (struct pd_text rest = text; rest.size >= size;) {
        const char *found = memchr(rest.data, separator[0], rest.size - size + 1);
        if (!found || memcmp(found, separator, size) == 0) {
            return split_at(text, found, size, before, after);
        }
        rest = pd_text_between(found + 1, pd_text_end(text));
    }
    return false;
}

bool pd_text_split_last(struct pd_text text, const char *separator, struct pd_text *before, struct pd_text *after) {
    size_t size = strlen(separator);
    for (size_t starts = text.size >= size ? text.size - size + 1 : 0; starts;) {
        const char *found = memrchr(text.data, separator[0], starts);
        if (!found || memcmp(found, separator, size) == 0) {
            return split_at(text, found, size, before, after);
        }
        starts = (size_t)(found - text.data);
    }
    return false;
}

struct pd_text pd_text_take_word(struct pd_text *rest) {
    struct pd_text text = pd_text_trim_start(*rest);
    size_t size = 0;
    while (size < text.size && !pd_is_space(text.data[size])) {
        size++;
    }
    *rest = pd_text_trim_start(pd_text_after(text, size));
    return pd_text_first(text, size);
}

struct pd_text pd_text_take_last_word(struct pd_text *rest) {
    struct pd_text text = pd_text_trim_end(*rest);
    size_t start = text.size;
    while (start && !pd_is_space(text.data[start - 1])) {
        start--;
    }
    *rest = pd_text_trim_end(pd_text_first(text, start));
    return pd_text_after(text, start);
}

bool pd_text_take_line(struct pd_text *rest, struct pd_text *line) {
    if (!rest->size) {
        return false;
    }
    if (!pd_text_split(*rest, "\n", line, rest)) {
        *line = *rest;
        *rest = pd_text_after(*rest, rest->size);
    }
    *line = pd_text_trim_end(*line);
    return true;
}

static bool consists_of(struct pd_text text, bool (*accepts)(char)) {
    for (size_t i = 0; i < text.size; i++) {
        if (!accepts(text.data[i])) {
            return false;
        }
    }
    return text.size > 0;
}

bool pd_text_is_digits(struct pd_text text) {
    return consists_of(text, pd_is_digit);
}

bool pd_text_is_hex_digits(struct pd_text text) {
    return consists_of(text, pd_is_hex_digit);
}

bool pd_text_is_made_of(struct pd_text text, const char *bytes) {
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr(bytes, text.data[i])) {
            return false;
        }
    }
    return text.size > 0;
}

struct pd_text pd_text_basename(struct pd_text path) {
    pd_text_split_last(path, "/", NULL, &path);
    pd_text_split_last(path, "\\", NULL, &path);
    return path;
}

char *pd_text_copy(struct pd_text text) {
    char *copy = PD_NEW(char, text.size + 1);
    if (text.size) {
        memcpy(copy, text.data, text.size);
    }
    return copy;
}
