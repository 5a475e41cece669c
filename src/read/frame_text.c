#include "read/frame_text.h"

#include "base/number.h"
#include "symbols/demangle.h"

struct pd_text pd_without_offset(struct pd_text symbol) {
    size_t digits = symbol.size;
    while (digits && pd_is_hex_digit(symbol.data[digits - 1])) {
        digits--;
    }
    struct pd_text stem = pd_text_first(symbol, digits);
    return digits < symbol.size && pd_text_drop_suffix(&stem, "+0x") && stem.size ? stem : symbol;
}

static bool take_last_number(struct pd_text *text, uint32_t *number) {
    size_t digits = text->size;
    while (digits && pd_is_digit(text->data[digits - 1])) {
        digits--;
    }
    if (!digits || text->data[digits - 1] != ':' || !pd_parse_u32(pd_text_after(*text, digits), number)) {
        return false;
    }
    text->size = digits - 1;
    return true;
}

bool pd_is_file_name(struct pd_text text) {
    enum { LONGEST_EXTENSION = 4 };
    struct pd_text extension;
    if (!pd_text_split_last(text, ".", NULL, &extension) || extension.size > LONGEST_EXTENSION) {
        return false;
    }
    for (size_t i = 0; i < extension.size; i++) {
        char c = extension.data[i];
        if (!(c >= 'a' && c <= 'z') && !(i && pd_is_digit(c))) {
            return false;
        }
    }
    return extension.size > 0;
}

/* The file may itself hold parentheses, as in `C:\Program Files (x86)\a.py`. */
static bool unpack_parenthesised(struct pd_text text, struct pd_function_text *function) {
    if (!pd_text_drop_suffix(&text, ")")) {
        return false;
    }
    size_t open = text.size;
    for (size_t depth = 1; depth && open;) {
        char c = text.data[--open];
        depth += (size_t)(c == ')') - (size_t)(c == '(');
    }
    if (open < 2 || text.data[open] != '(' || text.data[open - 1] != ' ') {
        return false;
    }
    struct pd_function_text found = {.name = pd_text_first(text, open - 1), .file = pd_text_after(text, open + 1)};
    uint32_t last;
    if (take_last_number(&found.file, &last)) {
        bool has_column = take_last_number(&found.file, &found.line);
        *(has_column ? &found.variant : &found.line) = last;
    } else if (!pd_is_file_name(found.file)) {
        return false;
    }
    *function = found;
    return true;
}

static bool unpack_colons(struct pd_text text, struct pd_function_text *function) {
    struct pd_function_text found = {0};
    if (!take_last_number(&text, &found.line) || !pd_text_split_last(text, ":", &found.file, &found.name) ||
        !found.name.size || pd_text_ends(found.file, ":") ||
        !(pd_text_contains(found.file, ".") || pd_text_contains(found.file, "/") ||
          pd_text_contains(found.file, "<"))) {
        return false;
    }
    *function = found;
    return true;
}

/* MSVC quotes with a backtick too, as in `anonymous namespace', and .NET marks generics as List`1. */
static bool unpack_module(struct pd_text text, struct pd_function_text *function) {
    struct pd_function_text found = {0};
    if (!pd_text_split(text, "`", &found.module, &found.name) || !found.module.size || !found.name.size ||
        pd_text_ends(found.module, ":") || pd_text_ends(found.name, "`") ||
        (pd_is_digit(found.name.data[0]) && !pd_text_starts(found.name, "0x"))) {
        return false;
    }
    *function = found;
    return true;
}

static struct pd_text without_annotation(struct pd_text text) {
    struct pd_text stem = text;
    bool annotated = pd_text_drop_suffix(&stem, "_[k]") || pd_text_drop_suffix(&stem, "_[j]") ||
                     pd_text_drop_suffix(&stem, "_[i]") || pd_text_drop_suffix(&stem, "_[w]");
    return annotated && stem.size ? stem : text;
}

struct pd_function_text pd_unpack_frame(struct pd_text text, pd_buffer *scratch) {
    struct pd_function_text function = {.name = without_annotation(text)};
    if (!unpack_parenthesised(function.name, &function) && !unpack_colons(function.name, &function)) {
        unpack_module(function.name, &function);
    }
    function.name = pd_demangle(pd_without_offset(function.name), scratch);
    return function;
}

pd_id pd_packed_frame(struct pd_profile *profile, struct pd_text text, pd_buffer *scratch) {
    struct pd_function_text function = pd_unpack_frame(text, scratch);
    struct pd_frame frame = {.line = function.line, .inlined = pd_text_ends(text, "_[i]")};
    function.line = function.variant = 0;
    frame.function = pd_profile_function(profile, function);
    frame.text = profile->detail.text ? pd_profile_string(profile, text) : 0;
    return pd_profile_frame(profile, frame);
}
