#include "base/escape.h"

#include <utf8proc.h>

enum { REPLACEMENT = 0xfffd };

static int32_t take_character(struct pd_text *rest) {
    int32_t character = (unsigned char)rest->data[0];
    utf8proc_ssize_t size = 1;
    if (character >= 0x80) {
        size = utf8proc_iterate((const uint8_t *)rest->data, (utf8proc_ssize_t)rest->size, &character);
    }
    *rest = pd_text_after(*rest, size > 0 ? (size_t)size : 1);
    return size > 0 ? character : REPLACEMENT;
}

static void add_character(pd_buffer *into, int32_t character) {
    PD_RESERVE(*into, into->count + 4);
    if (character < 0x80) {
        into->items[into->count++] = (char)character;
    } else {
        into->count += (size_t)utf8proc_encode_char(character, (uint8_t *)into->items + into->count);
    }
}

static bool is_control(int32_t c) {
    return c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

static void add_visibly(pd_buffer *into, int32_t character) {
    if (is_control(character)) {
        pd_buffer_format(into, character < 0x100 ? "\\x%02x" : "\\u%04x", (unsigned)character);
    } else {
        add_character(into, character);
    }
}

void pd_escape_for_terminal(pd_buffer *into, struct pd_text text) {
    while (text.size) {
        add_visibly(into, take_character(&text));
    }
}

void pd_escape_for_json(pd_buffer *into, struct pd_text text) {
    PD_PUSH(*into, '"');
    while (text.size) {
        int32_t character = take_character(&text);
        /* Only `</script` and `<!--` can end a script element or change how it is parsed. */
        bool opens_tag = character == '<' && text.size && (text.data[0] == '/' || text.data[0] == '!');
        if (character == '"' || character == '\\') {
            PD_PUSH(*into, '\\');
        }
        if (is_control(character) || opens_tag) {
            pd_buffer_format(into, "\\u%04x", (unsigned)character);
        } else {
            add_character(into, character);
        }
    }
    PD_PUSH(*into, '"');
}

static bool holds_any(struct pd_text text, const char *bytes) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] && strchr(bytes, text.data[i])) {
            return true;
        }
    }
    return false;
}

void pd_escape_for_csv(pd_buffer *into, struct pd_text text) {
    /* Many spreadsheets also split at semicolons. */
    const char *quote = holds_any(text, ",;\"") ? "\"" : "";
    pd_buffer_add(into, pd_text_of(quote));
    if (holds_any(pd_text_first(pd_text_trim_start(text), 1), "=+-@")) {
        PD_PUSH(*into, '\'');
    }
    while (text.size) {
        int32_t character = take_character(&text);
        if (character == '"') {
            PD_PUSH(*into, '"');
        }
        add_visibly(into, character);
    }
    pd_buffer_add(into, pd_text_of(quote));
}

static bool is_letter(int32_t character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static void add_with_entities(pd_buffer *into, struct pd_text text, const char *special) {
    while (text.size) {
        int32_t character = take_character(&text);
        if (character == '<' || character == '>' || character == '&') {
            pd_buffer_add(into, pd_text_of(character == '&' ? "&amp;" : character == '<' ? "&lt;" : "&gt;"));
        } else if (character > ' ' && character < 0x7f && !is_letter(character) && strchr(special, character)) {
            pd_buffer_format(into, "&#%d;", (int)character);
        } else {
            add_visibly(into, character);
        }
    }
}

void pd_escape_for_markdown(pd_buffer *into, struct pd_text text) {
    /* Markdown renderers differ on backticks and bars inside a code span, but all handle HTML entities alike. */
    if (!text.size || holds_any(text, "`|\\<")) {
        pd_buffer_add(into, pd_text_of("<code>"));
        add_with_entities(into, text, "`|\\*_[]()!~#@:$\"'");
        pd_buffer_add(into, pd_text_of("</code>"));
    } else {
        PD_PUSH(*into, '`');
        pd_escape_for_terminal(into, text);
        PD_PUSH(*into, '`');
    }
}

void pd_escape_for_markup(pd_buffer *into, struct pd_text text) {
    add_with_entities(into, text, "\"'");
}

size_t pd_display_width(struct pd_text text) {
    size_t width = 0;
    while (text.size) {
        width += (size_t)utf8proc_charwidth(take_character(&text));
    }
    return width;
}

void pd_add_shortened(pd_buffer *into, struct pd_text text, size_t width) {
    static const char GAP[] = "...";
    size_t left = pd_display_width(text);
    if (left <= width || width < sizeof GAP) {
        pd_buffer_add(into, text);
        return;
    }
    size_t room = width - strlen(GAP);
    size_t used = 0;
    for (struct pd_text rest = text;; text = rest) {
        int32_t character = take_character(&rest);
        if (used + (size_t)utf8proc_charwidth(character) > room / 2) {
            break;
        }
        used += (size_t)utf8proc_charwidth(character);
        add_character(into, character);
    }
    pd_buffer_add(into, pd_text_of(GAP));
    while (left > room) {
        left -= (size_t)utf8proc_charwidth(take_character(&text));
    }
    pd_buffer_add(into, text);
}
