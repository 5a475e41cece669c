#include "identity/names.h"

static const char *const CLONE_SUFFIXES[] = {".isra",        ".part",       ".cold",    ".constprop",
                                             ".llvm",        ".lto_priv",   ".clone",   ".__uniq",
                                             ".specialized", ".localalias", ".argprom", ".argelim"};

/* What stands right before a generated number. */
static const char *const NUMBER_MARKS[] = {
    "#",                                                    /* gcc's {lambda(int)#2}, Rust's {closure#0} */
    "$",                                                    /* Java's lambda$run$0 and Main$1, Scala's $anonfun$f$1 */
    "$_",                                                   /* clang's $_3 */
    ".func",                                                /* Go */
    ".gowrap", ".deferwrap", "-fun-",                       /* Erlang's -run/0-fun-1- */
    "$^",                                                   /* Erlang's comprehensions */
    "'lambda", "lambda-",    "<lambda_", "_omp_fn.", "b__", /* C# */
    ".php:",                                                /* PHP's {closure:a.php:12-14} */
};

static struct pd_text without_final_digits(struct pd_text text) {
    while (text.size && pd_is_digit(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

static bool drop_clone_suffix(struct pd_text *name) {
    if (pd_text_ends(*name, "]")) {
        return pd_text_split_last(*name, " [clone .", name, NULL);
    }
    struct pd_text stem = without_final_digits(*name);
    bool is_numbered = stem.size < name->size;
    if (is_numbered && !pd_text_drop_suffix(&stem, ".")) {
        return pd_text_split(*name, "@@", name, NULL);
    }
    for (size_t i = 0; i < PD_COUNT_OF(CLONE_SUFFIXES); i++) {
        /* Without a number, `Object.clone` and `main.part` are ordinary names. */
        bool may_stand_alone = !strcmp(CLONE_SUFFIXES[i], ".cold") || !strcmp(CLONE_SUFFIXES[i], ".localalias");
        if ((is_numbered || may_stand_alone) && pd_text_drop_suffix(&stem, CLONE_SUFFIXES[i]) && stem.size) {
            *name = stem;
            return true;
        }
    }
    return is_numbered && pd_text_split(*name, "@@", name, NULL);
}

struct pd_text pd_name_without_clone_suffix(struct pd_text name) {
    while (name.size) {
        char last = name.data[name.size - 1];
        if (!(pd_is_digit(last) || last == ']' || last == 'd' || last == 's') || !drop_clone_suffix(&name)) {
            break;
        }
    }
    return name;
}

static bool follows_mark(struct pd_text before) {
    for (size_t i = 0; i < PD_COUNT_OF(NUMBER_MARKS); i++) {
        if (pd_text_ends(before, NUMBER_MARKS[i])) {
            return true;
        }
    }
    return false;
}

static size_t span(struct pd_text text, size_t at, bool (*accepts)(char)) {
    while (at < text.size && accepts(text.data[at])) {
        at++;
    }
    return at;
}

struct pd_text pd_name_without_generated_numbers(struct pd_text name, pd_buffer *scratch) {
    enum { PAGE_OFFSET_DIGITS = 3, SHORTEST_ADDRESS = 8 };
    scratch->count = 0;
    size_t copied = 0;
    for (size_t at = 0; at < name.size; at++) {
        if (!pd_is_digit(name.data[at])) {
            continue;
        }
        size_t end = span(name, at, pd_is_digit);
        size_t address_end = pd_text_starts(pd_text_after(name, at), "0x") ? span(name, at + 2, pd_is_hex_digit) : at;
        struct pd_text before = pd_text_first(name, at);
        if (address_end - at >= SHORTEST_ADDRESS) {
            /* Code is loaded at whole pages, so a bare address keeps its last digits. */
            end = at ? address_end : address_end - PAGE_OFFSET_DIGITS;
        } else if (pd_text_ends(before, "/") && pd_text_contains(before, "$$Lambda")) {
            end = span(name, at, pd_is_hex_digit);
        } else if (!follows_mark(before) && !(copied && at == copied + 1 && name.data[copied] == '-')) {
            at = end - 1;
            continue;
        }
        pd_buffer_add(scratch, pd_text_after(before, copied));
        copied = end;
        at = end - 1;
    }
    pd_buffer_add(scratch, pd_text_after(name, copied));
    return pd_buffer_text(scratch);
}

struct pd_text pd_name_without_parameters(struct pd_text name) {
    struct pd_text text = name;
    pd_text_drop_suffix(&text, " const");
    size_t depth = 0;
    for (size_t at = text.size; at-- > 1 && (depth || at == text.size - 1);) {
        depth += text.data[at] == ')';
        if (depth && text.data[at] == '(' && --depth == 0) {
            return pd_text_first(text, at);
        }
    }
    return name;
}

uint32_t pd_name_last_number(struct pd_text name) {
    uint32_t number = 0;
    for (size_t i = 0; i < name.size; i++) {
        if (pd_text_starts(pd_text_after(name, i), "/0x")) {
            break;
        }
        if (pd_is_digit(name.data[i])) {
            number = (i && pd_is_digit(name.data[i - 1]) ? number * 10 : 0) + (uint32_t)(name.data[i] - '0');
        }
    }
    return number;
}
