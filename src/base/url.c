#include "base/url.h"

#include <ctype.h>

struct parts {
    struct pd_text origin; /* `https://host:80`; empty for a plain path */
    struct pd_text path;
};

/* The length of the scheme with its colon, or 0. A single letter is a Windows drive, not a scheme. */
static size_t scheme_size(struct pd_text url) {
    size_t size = 0;
    while (size < url.size && (isalnum((unsigned char)url.data[size]) || url.data[size] == '-')) {
        size++;
    }
    return size > 1 && size < url.size && url.data[size] == ':' ? size + 1 : 0;
}

bool pd_url_has_scheme(struct pd_text url) {
    return scheme_size(url) > 0;
}

static struct parts split_url(struct pd_text url) {
    size_t size = scheme_size(url);
    if (!size) {
        return (struct parts){.path = url};
    }
    pd_text_split(url, "#", &url, NULL);
    pd_text_split(url, "?", &url, NULL);
    if (pd_text_starts(pd_text_after(url, size), "//")) {
        for (size += 2; size < url.size && url.data[size] != '/';) {
            size++;
        }
    }
    return (struct parts){pd_text_first(url, size), pd_text_after(url, size)};
}

bool pd_url_is_script(struct pd_text url) {
    static const char *const EXTENSIONS[] = {".js", ".mjs", ".cjs", ".bundle", ".jsbundle"};
    struct pd_text path = split_url(url).path;
    for (size_t i = 0; i < PD_COUNT_OF(EXTENSIONS); i++) {
        if (pd_text_ends(path, EXTENSIONS[i])) {
            return true;
        }
    }
    return false;
}

void pd_add_percent_decoded(pd_buffer *into, struct pd_text text) {
    for (size_t i = 0; i < text.size; i++) {
        long byte = 0;
        if (text.data[i] == '%' && i + 2 < text.size && pd_is_hex_digit(text.data[i + 1]) &&
            pd_is_hex_digit(text.data[i + 2])) {
            byte = strtol((const char[]){text.data[i + 1], text.data[i + 2], 0}, NULL, 16);
        }
        PD_PUSH(*into, (char)(byte ? byte : text.data[i]));
        i += byte ? 2 : 0;
    }
}

static void add_path(pd_buffer *into, struct pd_text path, bool is_encoded) {
    size_t start = into->count;
    (is_encoded ? pd_add_percent_decoded : pd_buffer_add)(into, path);
    for (size_t i = start; i < into->count; i++) {
        into->items[i] = (char)(into->items[i] == '\\' ? '/' : into->items[i]);
    }
}

/* Releases `path`. */
static char *without_dots(struct pd_text origin, pd_buffer *path) {
    struct pd_text rest = pd_buffer_text(path);
    bool is_absolute = pd_text_starts(rest, "/");
    PD_ARRAY(struct pd_text) kept = {0};
    for (bool has_more = true; has_more;) {
        struct pd_text component = rest;
        has_more = pd_text_split(rest, "/", &component, &rest);
        bool climbs = pd_text_is(component, "..");
        if (climbs && kept.count && !pd_text_is(PD_LAST(kept), "..")) {
            kept.count--;
        } else if (component.size && !pd_text_is(component, ".") && !(climbs && is_absolute)) {
            PD_PUSH(kept, component);
        }
    }
    pd_buffer result = {0};
    pd_buffer_add(&result, origin);
    for (size_t i = 0; i < kept.count; i++) {
        pd_buffer_add(&result, pd_text_of(i || is_absolute ? "/" : ""));
        pd_buffer_add(&result, kept.items[i]);
    }
    PD_PUSH(result, '\0');
    PD_RELEASE(kept);
    PD_RELEASE(*path);
    return result.items;
}

char *pd_url_path(struct pd_text url) {
    struct parts parts = split_url(url);
    pd_buffer path = {0};
    add_path(&path, parts.path, parts.origin.size > 0);
    return without_dots(pd_text_of(""), &path);
}

char *pd_url_resolve(struct pd_text base, struct pd_text reference) {
    struct parts from = split_url(base);
    struct parts to = split_url(reference);
    struct pd_text origin = to.origin.size ? to.origin : from.origin;
    bool is_file = !origin.size || pd_text_starts(origin, "file:");
    bool has_drive = to.path.size > 1 && to.path.data[1] == ':';
    pd_buffer path = {0};
    if (!to.origin.size && !has_drive && !pd_text_starts(to.path, "/")) {
        add_path(&path, pd_path_directory(from.path), is_file && from.origin.size);
    }
    add_path(&path, to.path, is_file);
    return without_dots(is_file ? pd_text_of("") : origin, &path);
}
