#include "read/frame_text.h"

#include "base/number.h"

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

bool pd_is_path(struct pd_text text) {
    return pd_text_contains(text, ".") || pd_text_contains(text, "/") || pd_text_contains(text, "<");
}

bool pd_take_line_and_column(struct pd_function_text *function) {
    uint32_t last;
    if (!take_last_number(&function->file, &last)) {
        return false;
    }
    bool has_column = take_last_number(&function->file, &function->line);
    *(has_column ? &function->variant : &function->line) = last;
    return true;
}

/* Whether it has a colon other than a drive's or a URL's. Such text is a qualified name, or one of V8's. */
static bool has_inner_colon(struct pd_text file) {
    struct pd_text before;
    struct pd_text after;
    return pd_text_split(file, ":", &before, &after) &&
           !(before.size == 1 && (pd_text_starts(after, "\\") || pd_text_starts(after, "/"))) &&
           !pd_text_starts(after, "//");
}

/* `name (file:line)`, `name (at file:line)`, `name (file.ext)` and Java's `name(File.java:line)`. The file may itself
 * hold parentheses, as in `C:\Program Files (x86)\a.py`. */
static bool unpack_parenthesised(struct pd_text text, struct pd_function_text *function) {
    if (!pd_text_drop_suffix(&text, ")")) {
        return false;
    }
    size_t open = text.size;
    for (size_t depth = 1; depth && open;) {
        char c = text.data[--open];
        depth += (size_t)(c == ')') - (size_t)(c == '(');
    }
    if (!open || text.data[open] != '(') {
        return false;
    }
    *function = (struct pd_function_text){.name = pd_text_first(text, open), .file = pd_text_after(text, open + 1)};
    bool has_blank = pd_text_drop_suffix(&function->name, " ");
    pd_text_drop_prefix(&function->file, "at ");
    if (pd_take_line_and_column(function)) {
        return has_blank || pd_text_contains(function->file, ".");
    }
    /* llvm-cxxfilt prints a clone as `f(int) (.cold)`. */
    bool is_suffix = pd_text_starts(function->file, ".") && !pd_text_contains(function->file, "/") &&
                     !pd_text_contains(function->file, "\\");
    return has_blank && pd_is_file_name(function->file) && !is_suffix;
}

/* rbspy's `name - file:line` and `name [c function] - (unknown)`, and Pyroscope's `file:line - name`. */
static bool unpack_dashed(struct pd_text text, struct pd_function_text *function) {
    struct pd_text left;
    struct pd_text right;
    if (!pd_text_split(text, " - ", &left, &right)) {
        return false;
    }
    *function = (struct pd_function_text){.name = right, .file = left};
    if (take_last_number(&function->file, &function->line) && pd_is_path(function->file)) {
        return !has_inner_colon(function->file) && !pd_text_contains(function->file, " (");
    }
    *function = (struct pd_function_text){.name = left, .file = right};
    bool has_line = take_last_number(&function->file, &function->line);
    if (pd_text_is(function->file, "(unknown)") || (has_line && pd_text_is(function->file, "unknown"))) {
        function->file.size = 0;
        return true;
    }
    /* The dash may be in a directory of one of the other forms. */
    bool is_in_path = pd_text_contains(left, " /") || pd_text_starts(left, "/") || pd_text_contains(left, "\\");
    return !is_in_path && (has_line ? pd_is_path(function->file) || pd_text_starts(function->file, "(eval")
                                    : pd_text_ends(function->file, ".rb"));
}

/* `file:name:line`, from pyflame, Austin and Python's sampler; and stackcollapse-perf's `name:file:line`. */
static bool unpack_colons(struct pd_text text, struct pd_function_text *function) {
    struct pd_text left;
    struct pd_text right;
    if (!take_last_number(&text, &function->line) || !pd_text_split_last(text, ":", &left, &right) ||
        pd_text_ends(left, ":") || pd_text_is_digits(right)) {
        return false;
    }
    bool ends_with_file = pd_text_contains(right, "/") && pd_is_file_name(right);
    bool starts_with_file = pd_is_path(left) && !has_inner_colon(left) && !ends_with_file;
    function->file = starts_with_file ? left : right;
    function->name = starts_with_file ? right : left;
    return starts_with_file ||
           (pd_is_file_name(right) && !pd_text_contains(right, " ") && !pd_text_starts(right, "//") &&
            !pd_text_starts(right, "\\") && !pd_text_contains(left, " ") && !pd_text_starts(left, "py::"));
}

/* flameprof's `file:line:name`. */
static bool unpack_name_last(struct pd_text text, struct pd_function_text *function) {
    return pd_text_split_last(text, ":", &function->file, &function->name) && !pd_text_is_digits(function->name) &&
           take_last_number(&function->file, &function->line) && pd_is_file_name(function->file) &&
           !has_inner_colon(function->file);
}

/* `name file.ext:line`, from pprof -lines and phpspy. V8's names have a colon in their first word. */
static bool unpack_two_words(struct pd_text text, struct pd_function_text *function) {
    struct pd_text after_colon = pd_text_of(":");
    if (!take_last_number(&text, &function->line) || !pd_text_split(text, " ", &function->name, &function->file)) {
        return false;
    }
    pd_text_split(function->name, ":", NULL, &after_colon);
    return pd_text_starts(after_colon, ":") && pd_is_file_name(function->file) &&
           !pd_text_contains(function->file, " ");
}

/* MSVC quotes with a backtick too, as in `anonymous namespace', and .NET marks generics as List`1. */
static bool unpack_module(struct pd_text text, struct pd_function_text *function) {
    return pd_text_split(text, "`", &function->module, &function->name) && function->module.size &&
           function->name.size && !pd_text_ends(function->module, ":") && !pd_text_ends(function->name, "`") &&
           (!pd_is_digit(function->name.data[0]) || pd_text_starts(function->name, "0x"));
}

/* The kind of frame: compiled, inlined, kernel, waker, interpreted, or compiled by HotSpot's C1. */
static bool drop_annotation(struct pd_text *text) {
    static const char *const ANNOTATIONS[] = {"_[j]", "_[i]", "_[k]", "_[w]", "_[0]", "_[1]"};
    for (size_t i = 0; i < PD_COUNT_OF(ANNOTATIONS); i++) {
        if (text->size > strlen(ANNOTATIONS[i]) && pd_text_drop_suffix(text, ANNOTATIONS[i])) {
            return true;
        }
    }
    return false;
}

/* async-profiler's `Cart.sum:42_[j]`. Without the annotation, it could as well be a file and a line. */
static bool unpack_java_line(struct pd_text text, struct pd_function_text *function) {
    function->name = text;
    return drop_annotation(&function->name) && take_last_number(&function->name, &function->line) &&
           pd_text_contains(function->name, ".") && !pd_text_contains(function->name, ":") &&
           !pd_text_contains(function->name, " ");
}

/* A parser that fails may leave anything in `function`. */
static struct pd_function_text unpack_place(struct pd_text text) {
    bool (*const forms[])(struct pd_text, struct pd_function_text *) = {
        unpack_parenthesised, unpack_dashed, unpack_colons, unpack_name_last, unpack_two_words};
    struct pd_function_text function = {0};
    if (unpack_java_line(text, &function)) {
        return function;
    }
    drop_annotation(&text);
    for (size_t i = 0; i < PD_COUNT_OF(forms); i++) {
        function = (struct pd_function_text){0};
        if (forms[i](text, &function) && function.name.size) {
            return function;
        }
    }
    return (struct pd_function_text){.name = text};
}

struct pd_function_text pd_unpack_frame(struct pd_text text) {
    struct pd_function_text function = unpack_place(text);
    struct pd_function_text with_module = function;
    if (unpack_module(function.name, &with_module)) {
        function = with_module;
    }
    function.name = pd_without_offset(function.name);
    return function;
}

void pd_take_namesake_mark(struct pd_function_text *function) {
    struct pd_function_text found = *function;
    struct pd_text line;
    struct pd_text variant = pd_text_of("0");
    if (pd_text_split_last(function->name, PD_NAMESAKE_MARK, &found.name, &line)) {
        pd_text_split(line, ":", &line, &variant);
        *function = pd_parse_u32(line, &found.line) && pd_parse_u32(variant, &found.variant) ? found : *function;
    }
}

/* Every packed form has one of these bytes. */
static bool may_be_packed(struct pd_text text) {
    static const bool IS_SEPARATOR[256] = {
        [' '] = true, [':'] = true, ['`'] = true, ['+'] = true, ['['] = true, ['\''] = true};
    for (size_t i = 0; i < text.size; i++) {
        if (IS_SEPARATOR[(unsigned char)text.data[i]]) {
            return true;
        }
    }
    return false;
}

pd_id pd_packed_frame(struct pd_profile *profile, struct pd_text text) {
    if (!profile->detail.text && !may_be_packed(text)) {
        return pd_profile_named_frame(profile, text);
    }
    struct pd_function_text function = pd_unpack_frame(text);
    struct pd_frame frame = {.line = function.line, .inlined = pd_text_ends(text, "_[i]")};
    function.line = function.variant = 0;
    pd_take_namesake_mark(&function);
    frame.function = pd_profile_function(profile, function);
    frame.text = profile->detail.text ? pd_profile_string(profile, text) : 0;
    return pd_profile_frame(profile, frame);
}
