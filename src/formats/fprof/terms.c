#include "formats/fprof/terms.h"

#include <utf8proc.h>

#include "base/number.h"

static bool is_punctuation(char c) {
    return c == '{' || c == '}' || c == '[' || c == ']' || c == ',';
}

static bool ends_word(char c) {
    return is_punctuation(c) || pd_is_space(c) || c == '%' || c == '\'' || c == '"';
}

/* `rest` starts after the backslash and is not empty. */
static void take_escape(struct pd_text *rest, pd_buffer *into) {
    static const char letters[] = "bdefnrstv";
    static const char meanings[] = "\b\x7f\x1b\f\n\r \t\v";
    uint64_t code = 0;
    size_t size = 0;
    while (size < 3 && size < rest->size && rest->data[size] >= '0' && rest->data[size] <= '7') {
        code = code * 8 + (uint64_t)(rest->data[size++] - '0');
    }
    struct pd_text digits = pd_text_first(*rest, sizeof "x{10FFFF}" - 1);
    if (pd_text_drop_prefix(&digits, "x{") && pd_text_split(digits, "}", &digits, NULL) &&
        pd_parse_hex(digits, &code)) {
        size = digits.size + sizeof "x{}" - 1;
    }
    if (size) {
        utf8proc_uint8_t bytes[4];
        size_t byte_count = (size_t)utf8proc_encode_char((utf8proc_int32_t)code, bytes);
        pd_buffer_add(into, (struct pd_text){(const char *)bytes, byte_count});
    } else {
        const char *letter = memchr(letters, rest->data[size++], sizeof letters - 1);
        PD_PUSH(*into, letter ? meanings[letter - letters] : rest->data[0]);
    }
    *rest = pd_text_after(*rest, size);
}

static void take_quoted(struct pd_terms *terms) {
    char quote = terms->rest.data[0];
    struct pd_text rest = pd_text_after(terms->rest, 1);
    terms->unescaped.count = 0;
    while (rest.size && rest.data[0] != quote) {
        char c = rest.data[0];
        rest = pd_text_after(rest, 1);
        if (c == '\\' && rest.size) {
            take_escape(&rest, &terms->unescaped);
        } else {
            PD_PUSH(terms->unescaped, c);
        }
    }
    terms->kind = quote == '"' ? PD_TERM_STRING : PD_TERM_QUOTED;
    terms->text = pd_buffer_text(&terms->unescaped);
    terms->rest = pd_text_after(rest, 1);
}

void pd_terms_advance(struct pd_terms *terms) {
    terms->rest = pd_text_trim_start(terms->rest);
    while (!terms->rest.size || terms->rest.data[0] == '%') {
        if (!pd_source_line(terms->source, &terms->rest)) {
            terms->kind = PD_TERM_END;
            terms->text = terms->rest = (struct pd_text){0};
            return;
        }
        terms->rest = pd_text_trim_start(terms->rest);
    }
    char first = terms->rest.data[0];
    if (first == '"' || first == '\'') {
        take_quoted(terms);
        return;
    }
    terms->kind = (char)(is_punctuation(first) ? first : PD_TERM_WORD);
    size_t size = 1;
    while (terms->kind == PD_TERM_WORD && size < terms->rest.size && !ends_word(terms->rest.data[size])) {
        size++;
    }
    terms->text = pd_text_first(terms->rest, size);
    terms->rest = pd_text_after(terms->rest, size);
}
