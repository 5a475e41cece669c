#include "identity/names.h"

#include <ctype.h>

#include "identity/rewriting.h"

/* Applies the rules until nothing changes, since one rule's result may match another rule. Real names need few passes.
 * Text that keeps changing is left as it was, which keeps the result idempotent and the time linear. */
static bool settle(enum pd_rule_stage stage, struct pd_rewriting *rewriting) {
    enum { MOST_PASSES = 5 };
    struct pd_function_text original = rewriting->function;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (!pd_apply_rules(stage, rewriting)) {
            return pass > 0;
        }
    }
    rewriting->function = original;
    return false;
}

/* Copies the texts into `scratch`. Some of them may already point into it. */
static void keep(pd_buffer *scratch, struct pd_text *const *texts, size_t count) {
    pd_buffer kept = {0};
    for (size_t i = 0; i < count; i++) {
        pd_buffer_add(&kept, *texts[i]);
    }
    struct pd_text rest = pd_buffer_text(&kept);
    for (size_t i = 0; i < count; i++) {
        *texts[i] = pd_text_first(rest, texts[i]->size);
        rest = pd_text_after(rest, texts[i]->size);
    }
    PD_RELEASE(*scratch);
    *scratch = kept;
}

struct pd_function_text pd_function_canonical(struct pd_function_text function, pd_buffer *scratch) {
    struct pd_rewriting named = {.function = function};
    struct pd_rewriting module = {.function.name = function.module};
    bool changed = settle(PD_CANONICAL_NAME, &named);
    changed |= settle(PD_CANONICAL_MODULE, &module);
    if (changed) {
        function = named.function;
        function.module = module.function.name;
        keep(scratch, (struct pd_text *[]){&function.name, &function.file, &function.module}, 3);
    }
    pd_rewriting_release(&named);
    pd_rewriting_release(&module);
    return function;
}

static struct pd_name_stem stem_of(enum pd_rule_stage stage, struct pd_text text, pd_buffer *scratch) {
    struct pd_rewriting rewriting = {.function.name = text};
    if (pd_apply_rules(stage, &rewriting)) {
        text = rewriting.function.name;
        keep(scratch, (struct pd_text *[]){&text}, 1);
    }
    pd_rewriting_release(&rewriting);
    return (struct pd_name_stem){text, rewriting.varies_between_runs};
}

struct pd_name_stem pd_name_stem(struct pd_text canonical_name, pd_buffer *scratch) {
    return stem_of(PD_NAME_STEM, canonical_name, scratch);
}

struct pd_text pd_path_stem(struct pd_text path, pd_buffer *scratch) {
    return stem_of(PD_PATH_STEM, path, scratch).text;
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

struct pd_text pd_name_ending(struct pd_text name, size_t words) {
    static const char SEPARATORS[] = ":./\\#";
    name = pd_name_without_parameters(name);
    size_t depth = 0;
    for (size_t at = name.size; at-- > 0;) {
        char c = name.data[at];
        depth += c == '>' || c == ']' || c == ')';
        depth -= depth && (c == '<' || c == '[' || c == '(');
        if (!depth && at + 1 < name.size && c && strchr(SEPARATORS, c) && !strchr(SEPARATORS, name.data[at + 1]) &&
            --words == 0) {
            return pd_text_after(name, at + 1);
        }
    }
    return name;
}

bool pd_name_is_anonymous(struct pd_text name) {
    if (!name.size || pd_text_starts(name, "{closure") || pd_text_starts(name, "block in ")) {
        return true;
    }
    /* Not `<T as Trait>::method` or `(anonymous namespace)::f`. */
    char last = name.data[name.size - 1];
    return ((name.data[0] == '(' && last == ')') || (name.data[0] == '<' && last == '>')) &&
           !pd_text_contains(name, "::");
}

bool pd_name_is_minified(struct pd_function_text function) {
    enum { LONGEST_NAME = 2 };
    return function.name.size <= LONGEST_NAME && function.variant &&
           (pd_text_ends(function.file, ".js") || pd_text_ends(function.file, ".mjs") ||
            pd_text_ends(function.file, ".cjs"));
}

enum { LONGEST_COMPARED = 96 };

/* Lists the pairs of adjacent letters or digits at the end of the name, ignoring case and all other characters. */
static size_t list_bigrams(struct pd_text name, uint16_t bigrams[LONGEST_COMPARED]) {
    size_t count = 0;
    unsigned previous = 0;
    for (size_t at = name.size; at-- > 0 && count < LONGEST_COMPARED;) {
        unsigned char c = (unsigned char)name.data[at];
        if (isalnum(c) || c >= 0x80) {
            bigrams[count] = (uint16_t)(previous << 8 | (unsigned)tolower(c));
            count += previous != 0;
            previous = (unsigned)tolower(c);
        }
    }
    return count;
}

/* Dice's coefficient. */
static double share_of_bigrams(struct pd_text a, struct pd_text b) {
    uint16_t bigrams[2][LONGEST_COMPARED];
    const size_t counts[] = {list_bigrams(a, bigrams[0]), list_bigrams(b, bigrams[1])};
    size_t shared = 0;
    for (size_t i = 0; i < counts[0]; i++) {
        size_t j = 0;
        while (j < counts[1] && bigrams[1][j] != bigrams[0][i]) {
            j++;
        }
        if (j < counts[1]) {
            bigrams[1][j] = 0;
            shared++;
        }
    }
    return shared ? 2.0 * (double)shared / (double)(counts[0] + counts[1]) : 0;
}

double pd_name_likeness(struct pd_text a, struct pd_text b) {
    if (pd_name_is_anonymous(a) || pd_name_is_anonymous(b)) {
        return 0;
    }
    double own = share_of_bigrams(pd_name_unqualified(a), pd_name_unqualified(b));
    /* A shared namespace adds to the similarity, but is not enough by itself. */
    return 0.75 * own + 0.25 * share_of_bigrams(pd_name_without_parameters(a), pd_name_without_parameters(b));
}
