/* Strings, comments and regular expressions are not parsed. A bracket in one can hide a head or a name, which callers
 * must cope with anyway. */
#include "source/function_heads.h"

#include <ctype.h>

#include "base/memory.h"

/* These bound the work for one function. */
enum { LONGEST_PARAMETERS = 4 << 10, LONGEST_CLASS_HEAD = 256, FARTHEST_CONSTRUCTOR = 64 << 10 };

static const char *const MODIFIERS[] = {"export", "default", "async",   "function",  "static",   "get",
                                        "set",    "public",  "private", "protected", "override", "abstract"};
static const char *const STATEMENTS[] = {"if", "for", "while", "switch", "catch"};
static const char *const DECLARATIONS[] = {"const", "let", "var"};
static const char *const KEYWORDS[] = {"export", "default", "async",  "function", "static",      "class",
                                       "return", "this",    "import", "extends",  "constructor", "new"};

static bool is_among(struct pd_text word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pd_text_is(word, words[i])) {
            return true;
        }
    }
    return false;
}

#define IS_AMONG(word, words) is_among(word, words, PD_COUNT_OF(words))

bool pd_is_keyword(struct pd_text word) {
    return IS_AMONG(word, KEYWORDS) || IS_AMONG(word, DECLARATIONS);
}

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '#' || (c & 0x80);
}

/* Both leave out the blanks next to `at`. */
static struct pd_text text_before(struct pd_text text, const char *at) {
    return pd_text_trim_end(pd_text_between(text.data, at));
}

static struct pd_text text_from(struct pd_text text, const char *at) {
    return pd_text_trim_start(pd_text_between(at, pd_text_end(text)));
}

static struct pd_text first_word(struct pd_text text) {
    size_t size = 0;
    while (size < text.size && is_word_byte(text.data[size])) {
        size++;
    }
    return pd_text_first(text, size);
}

struct pd_text pd_last_word(struct pd_text name) {
    size_t start = name.size;
    while (start && is_word_byte(name.data[start - 1])) {
        start--;
    }
    return pd_text_after(name, start);
}

bool pd_is_inside_word(struct pd_text text, const char *at) {
    return at > text.data && at < pd_text_end(text) && is_word_byte(at[-1]) && is_word_byte(*at) && *at != '#';
}

struct pd_text pd_word_at(struct pd_text text, const char *at) {
    struct pd_text word = first_word(pd_text_between(at, pd_text_end(text)));
    return pd_text_first(word, !word.size || pd_is_digit(*at) || pd_is_inside_word(text, at) ? 0 : word.size);
}

struct pd_text pd_word_with_owners(struct pd_text text, struct pd_text word) {
    struct pd_text before = pd_text_between(text.data, word.data);
    while (pd_text_drop_suffix(&before, ".") && pd_last_word(before).size) {
        word = pd_text_between(pd_last_word(before).data, pd_text_end(word));
        before = pd_text_between(text.data, word.data);
    }
    return word;
}

/* `rest` starts with the opening bracket. Gives what follows the closing one, or nothing. */
static struct pd_text after_brackets(struct pd_text rest, char open, char close) {
    size_t depth = 0;
    for (size_t i = 0; i < rest.size && i < LONGEST_PARAMETERS; i++) {
        depth += (size_t)(rest.data[i] == open) - (size_t)(rest.data[i] == close);
        if (!depth) {
            return pd_text_trim_start(pd_text_after(rest, i + 1));
        }
    }
    return pd_text_after(rest, rest.size);
}

/* The opening bracket that is not closed by the end of `before`, or NULL. */
static const char *open_bracket(struct pd_text before, char open, char close, size_t farthest) {
    size_t depth = 1;
    for (size_t i = before.size; i > 0 && before.size - i < farthest; i--) {
        depth += (size_t)(before.data[i - 1] == close) - (size_t)(before.data[i - 1] == open);
        if (!depth) {
            return before.data + i - 1;
        }
    }
    return NULL;
}

/* For a function without a name of its own, which starts at `start`. */
static struct pd_function_head assigned_head(struct pd_text text, const char *start) {
    struct pd_text before = text_before(text, start);
    if (pd_text_is(pd_last_word(before), "async")) {
        before = text_before(text, pd_last_word(before).data);
    }
    struct pd_function_head head = {.exists = true};
    if (pd_text_drop_suffix(&before, "=") || pd_text_drop_suffix(&before, ":")) {
        head.name = pd_last_word(pd_text_trim_end(before));
    }
    if (head.name.size) {
        bool is_declared = IS_AMONG(pd_last_word(text_before(text, head.name.data)), DECLARATIONS);
        head.naming = is_declared ? PD_NAMED_VARIABLE : PD_NAMED_LOOSELY;
    }
    return head;
}

static struct pd_function_head class_head(struct pd_text text, struct pd_text keyword) {
    struct pd_text name = first_word(text_from(text, pd_text_end(keyword)));
    return name.size && !pd_text_is(name, "extends") ? (struct pd_function_head){true, PD_NAMED_ITSELF, name}
                                                     : assigned_head(text, keyword.data);
}

static struct pd_function_head constructor_head(struct pd_text text, const char *at) {
    const char *body = open_bracket(text_before(text, at), '{', '}', FARTHEST_CONSTRUCTOR);
    for (at = body; at && at > text.data && body - at < LONGEST_CLASS_HEAD && !strchr(";{}", at[-1]); at--) {
        struct pd_text word = pd_word_at(text, at - 1);
        if (pd_text_is(word, "class")) {
            struct pd_function_head head = class_head(text, word);
            head.naming = head.naming == PD_NAMED_ITSELF ? PD_NAMED_CLASS : head.naming;
            return head;
        }
    }
    return (struct pd_function_head){.exists = true};
}

static struct pd_function_head head_of_parameters(struct pd_text text, const char *list) {
    struct pd_text after = after_brackets(text_from(text, list), '(', ')');
    struct pd_text before = text_before(text, list);
    if (pd_text_ends(before, ">") && !pd_text_ends(before, "=>")) {
        const char *types = open_bracket(pd_text_first(before, before.size - 1), '<', '>', LONGEST_CLASS_HEAD);
        before = types ? text_before(text, types) : before;
    }
    if (pd_text_starts(after, "=>")) {
        return assigned_head(text, pd_text_end(before));
    }
    bool has_return_type = pd_text_starts(after, ":");
    pd_text_drop_suffix(&before, "*");
    struct pd_text word = pd_last_word(pd_text_trim_end(before));
    if (pd_text_is(word, "function") || (has_return_type && (!word.size || pd_text_is(word, "async")))) {
        return assigned_head(text, word.data);
    }
    if (pd_text_is(word, "constructor")) {
        return constructor_head(text, word.data);
    }
    if (pd_text_is(pd_last_word(text_before(text, word.data)), "function") || pd_text_starts(after, "{") ||
        (has_return_type && !pd_text_ends(text_before(text, word.data), ".") &&
         !pd_text_ends(text_before(text, word.data), "?"))) {
        return (struct pd_function_head){true, word.size ? PD_NAMED_ITSELF : PD_UNNAMED, word};
    }
    return (struct pd_function_head){0};
}

struct pd_function_head pd_function_head_at(struct pd_text text, const char *at) {
    if (pd_is_inside_word(text, at)) {
        return (struct pd_function_head){0};
    }
    struct pd_text rest = text_from(text, at);
    struct pd_text word;
    do {
        word = first_word(rest);
        if (pd_text_is(word, "class")) {
            return class_head(text, word);
        }
        rest = text_from(text, pd_text_end(word));
        if (IS_AMONG(word, MODIFIERS) && pd_text_drop_prefix(&rest, "*")) {
            rest = pd_text_trim_start(rest);
        }
    } while (IS_AMONG(word, MODIFIERS) && first_word(rest).size);
    if (word.size && pd_text_starts(rest, "=>")) {
        return assigned_head(text, word.data);
    }
    if (pd_text_starts(rest, "<")) {
        rest = after_brackets(rest, '<', '>');
    }
    return pd_text_starts(rest, "(") ? head_of_parameters(text, rest.data) : (struct pd_function_head){0};
}

struct pd_function_head pd_function_head_around(struct pd_text text, const char *at) {
    struct pd_function_head head = pd_function_head_at(text, at);
    struct pd_text before = text_before(text, at);
    pd_text_drop_suffix(&before, "...");
    if (!head.exists && pd_text_drop_suffix(&before, "(")) {
        head = head_of_parameters(text, pd_text_end(before));
    }
    /* Methods may have these names too, but `if (x) {` is far more often a statement. */
    return IS_AMONG(head.name, STATEMENTS) ? (struct pd_function_head){0} : head;
}
