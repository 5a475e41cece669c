#include "identity/clones.h"

#include "identity/names.h"

static struct pd_key key_of(struct pd_function_text function) {
    struct pd_key key = pd_key_of_text(pd_name_without_clone_suffix(function.name));
    return (struct pd_key){key.low + pd_key_of_text(function.file).low,
                           key.high + pd_key_of_text(function.module).high};
}

static bool is_clone(struct pd_text name) {
    return pd_name_without_clone_suffix(name).size != name.size;
}

static bool is_better_origin(struct pd_function_text a, struct pd_function_text b) {
    return is_clone(a.name) != is_clone(b.name) ? is_clone(b.name) : pd_function_compare(a, b) < 0;
}

/* A clone often has a start line of its own, or none, which must not keep it apart from its origin. */
struct pd_function_text *pd_fold_clones(const struct pd_profile *profile, const struct pd_function_text *texts) {
    size_t count = profile->functions.count;
    struct pd_function_text *folded = PD_NEW(struct pd_function_text, count);
    struct pd_table origins = {0};
    for (pd_function_id id = 0; id < count; id++) {
        folded[id] = texts ? texts[id] : pd_profile_function_text(profile, id);
        if (is_clone(folded[id].name)) {
            pd_table_set(&origins, key_of(folded[id]), id);
        }
    }
    if (!origins.count) {
        free(folded);
        return NULL;
    }
    for (pd_function_id id = 0; id < count; id++) {
        pd_function_id origin = pd_table_find(&origins, key_of(folded[id]));
        if (origin != PD_NONE && is_better_origin(folded[id], folded[origin])) {
            pd_table_set(&origins, key_of(folded[id]), id);
        }
    }
    for (pd_function_id id = 0; id < count; id++) {
        if (is_clone(folded[id].name)) {
            struct pd_function_text origin = folded[pd_table_find(&origins, key_of(folded[id]))];
            origin.variant = is_clone(origin.name) ? 0 : origin.variant;
            origin.name = pd_name_without_clone_suffix(origin.name);
            folded[id] = origin;
        }
    }
    pd_table_release(&origins);
    return folded;
}
