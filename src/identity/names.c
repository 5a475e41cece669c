#include "identity/names.h"

#include "identity/rewriting.h"

/* One rule may uncover another's form. Real names settle at once; text that does not is left as it was, which keeps
 * the result idempotent and the time linear. */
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

/* Makes the texts point into `scratch`, where some may be already. */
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

struct pd_text pd_name_without_clone_suffix(struct pd_text name) {
    pd_buffer scratch = {0};
    struct pd_text canonical = pd_function_canonical((struct pd_function_text){.name = name}, &scratch).name;
    struct pd_text prefix = pd_text_first(name, canonical.size);
    name = pd_text_equal(prefix, canonical) ? prefix : name;
    PD_RELEASE(scratch);
    return name;
}

struct pd_text pd_name_without_generated_numbers(struct pd_text name, pd_buffer *scratch) {
    return pd_name_stem(name, scratch).text;
}
