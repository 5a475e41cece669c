#include "source/definitions.h"

#include <ctype.h>

enum { TAB_WIDTH = 8 };

#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c < 0;
}

bool pd_has_word(struct pd_text text, struct pd_text word) {
    const char *end = pd_text_end(text);
    for (const char *at = text.data; word.size && (at = memmem(at, (size_t)(end - at), word.data, word.size)); at++) {
        if ((at == text.data || !is_in_word(at[-1])) && (at + word.size == end || !is_in_word(at[word.size]))) {
            return true;
        }
    }
    return false;
}

/* A prefix that ends in a letter must be a whole word. */
static bool starts_with_any(struct pd_text text, const char *const *prefixes) {
    for (; *prefixes; prefixes++) {
        struct pd_text rest = text;
        if (pd_text_drop_prefix(&rest, *prefixes) &&
            !(rest.size && is_in_word(rest.data[0]) && is_in_word(rest.data[-1]))) {
            return true;
        }
    }
    return false;
}

/* The line without its indentation. Empty for a line inside a string. */
static struct pd_text bare(const struct pd_source_file *file, uint32_t line) {
    return pd_bits_has(&file->in_strings, line) ? pd_text_of("") : pd_text_trim_start(pd_line_text(file, line));
}

static size_t indentation(const struct pd_source_file *file, uint32_t line) {
    struct pd_text text = pd_line_text(file, line);
    size_t width = 0;
    for (size_t i = 0; i < text.size && pd_is_space(text.data[i]); i++) {
        width += text.data[i] == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
    }
    return width;
}

static bool is_label(struct pd_text text) {
    if (!pd_text_drop_suffix(&text, ":") || STARTS_WITH_ANY(text, "else", "try", "except", "finally")) {
        return false;
    }
    while (text.size && is_in_word(text.data[0])) {
        text = pd_text_after(text, 1);
    }
    return !text.size;
}

/* Blanks, comments, directives and labels, whose indentation says nothing. */
static bool is_free_standing(struct pd_text text) {
    return !text.size || STARTS_WITH_ANY(text, "#", "//", "/*", "* ", "*/") || pd_text_is(text, "*") || is_label(text);
}

static bool closes_block(struct pd_text text) {
    return STARTS_WITH_ANY(text, "}", ")", "]") || pd_text_is(text, "end");
}

/* Whether the line continues a statement that began on an earlier line with the same indentation. */
static bool continues(struct pd_text text) {
    return closes_block(text) ||
           STARTS_WITH_ANY(text, "{", ":", "where", "else", "elif", "except", "finally", "rescue");
}

static bool is_container(struct pd_text text) {
    static const char *const WORDS[] = {"class",  "namespace", "struct", "impl",   "trait", "interface",
                                        "module", "mod",       "enum",   "object", "extern"};
    bool has_word = false;
    for (size_t i = 0; i < PD_COUNT_OF(WORDS); i++) {
        has_word |= pd_has_word(text, pd_text_of(WORDS[i]));
    }
    return has_word && (STARTS_WITH_ANY(text, "class") || !pd_text_contains(text, "("));
}

/* The nearest line at or above `line` that begins a statement and is indented by less than `limit`; or 0. */
static uint32_t statement_above(const struct pd_source_file *file, uint32_t line, size_t limit) {
    for (; line; line--) {
        struct pd_text text = bare(file, line);
        if (!is_free_standing(text) && indentation(file, line) < limit) {
            if (!continues(text)) {
                return line;
            }
            limit = indentation(file, line) + 1;
        }
    }
    return 0;
}

static struct pd_line_span block_at(const struct pd_source_file *file, uint32_t head) {
    size_t depth = indentation(file, head);
    uint32_t last = head;
    for (uint32_t line = head + 1; pd_has_line(file, line); line++) {
        struct pd_text text = bare(file, line);
        size_t own = indentation(file, line);
        if (is_free_standing(text)) {
            last = pd_bits_has(&file->in_strings, line) ? line : last;
            continue;
        }
        bool follows_decorator = pd_text_starts(bare(file, last), "@") && indentation(file, last) == depth;
        if (own < depth || (own == depth && !continues(text) && !follows_decorator)) {
            break;
        }
        last = line;
    }
    return (struct pd_line_span){head, last + 1};
}

struct pd_line_span pd_definition_around(const struct pd_source_file *file, uint32_t line, uint32_t start,
                                         struct pd_text word) {
    if (pd_has_line(file, start) && line >= start) {
        /* Python reports a function's start at its decorator. A compiler may report its name or its opening brace. */
        uint32_t head = continues(bare(file, start)) ? statement_above(file, start, SIZE_MAX) : start;
        struct pd_line_span span = block_at(file, head ? head : start);
        if (line < span.end) {
            return span;
        }
    }
    uint32_t outermost = line;
    uint32_t named = 0;
    for (uint32_t head = statement_above(file, line, SIZE_MAX); head && !is_container(bare(file, head));
         head = statement_above(file, head - 1, indentation(file, head))) {
        outermost = head;
        named = head < line && pd_has_word(bare(file, head), word) ? head : named;
    }
    struct pd_line_span span = block_at(file, named ? named : outermost);
    span.end = span.end > line ? span.end : line + 1;
    return span;
}

static bool defines(struct pd_text text) {
    return STARTS_WITH_ANY(text, "@", "def", "async def") || is_container(text) || pd_text_contains(text, "=>") ||
           pd_has_word(text, pd_text_of("function"));
}

struct pd_line_span pd_next_top_level_statement(const struct pd_source_file *file, uint32_t line) {
    while (pd_has_line(file, line)) {
        if (is_free_standing(bare(file, line))) {
            line++;
            continue;
        }
        struct pd_line_span span = block_at(file, line);
        if (!defines(bare(file, line))) {
            return span;
        }
        line = span.end;
    }
    return (struct pd_line_span){line, line};
}

static bool has_same_text(const struct pd_source_diff *diff, size_t side, struct pd_line_span span, uint32_t other) {
    for (uint32_t line = span.first; line < span.end; line++, other++) {
        if (!pd_text_equal(pd_line_text(diff->files[side], line), pd_line_text(diff->files[!side], other))) {
            return false;
        }
    }
    return true;
}

/* A diff may pair a brace with that of another function. So this compares the text itself, at each position that the
 * counterpart of one of the span's lines suggests. */
bool pd_span_is_edited(const struct pd_source_diff *diff, size_t side, struct pd_line_span span) {
    uint32_t tried = 0;
    for (uint32_t line = span.first; line < span.end; line++) {
        uint32_t counterpart = pd_counterpart_line(diff, side, line);
        uint32_t first = counterpart > line - span.first ? counterpart - (line - span.first) : tried;
        if (first != tried && has_same_text(diff, side, span, first)) {
            return false;
        }
        tried = first;
    }
    return true;
}
