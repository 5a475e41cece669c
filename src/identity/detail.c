#include "identity/detail.h"

#include "base/groups.h"
#include "identity/names.h"

enum { FILES = 1, MODULES = 2, LINES = 4, SIGNATURES = 8 };

/* The kinds of detail that at least one function of the profile has, as bits. */
static unsigned detail_of(struct pd_descriptions all) {
    unsigned detail = 0;
    for (pd_function_id id = 0; id < all.profile->functions.count; id++) {
        struct pd_function_text text = pd_description(all, id);
        bool has_signature =
            detail & SIGNATURES || text.variant || pd_name_without_parameters(text.name).size < text.name.size;
        detail |= (text.file.size ? FILES : 0) | (text.module.size ? MODULES : 0) | (text.line ? LINES : 0) |
                  (has_signature ? SIGNATURES : 0);
    }
    return detail;
}

static struct pd_function_text reduce(struct pd_function_text text, unsigned detail) {
    return (struct pd_function_text){.name = detail & SIGNATURES ? text.name : pd_name_without_parameters(text.name),
                                     .file = detail & FILES ? text.file : pd_text_of(""),
                                     .module = detail & MODULES ? text.module : pd_text_of(""),
                                     .line = detail & LINES ? text.line : 0,
                                     .variant = detail & SIGNATURES ? text.variant : 0};
}

static struct pd_groups group_lookalikes(struct pd_descriptions own, struct pd_descriptions other, unsigned detail) {
    struct pd_table names = {0};
    for (pd_function_id id = 0; id < other.profile->functions.count; id++) {
        pd_table_set(&names, pd_key_of_text(pd_description(other, id).name), id);
    }
    struct pd_groups groups = {0};
    for (pd_function_id id = 0; id < own.profile->functions.count; id++) {
        struct pd_function_text reduced = reduce(pd_description(own, id), detail);
        if (pd_table_find(&names, pd_key_of_text(reduced.name)) != PD_NONE) {
            pd_groups_add(&groups, pd_function_key(reduced), id);
        }
    }
    pd_table_release(&names);
    return groups;
}

struct pd_function_text *pd_match_detail(struct pd_descriptions own, struct pd_descriptions other) {
    unsigned detail = detail_of(other);
    if (!(detail_of(own) & ~detail)) {
        return NULL;
    }
    struct pd_groups groups = group_lookalikes(own, other, detail);
    struct pd_function_text *texts = NULL;
    if (pd_groups_count(&groups) < groups.members.count) {
        texts = PD_NEW(struct pd_function_text, own.profile->functions.count);
        for (pd_function_id id = 0; id < own.profile->functions.count; id++) {
            texts[id] = pd_description(own, id);
        }
    }
    pd_ids members = {0};
    for (size_t group = 0; texts && group < pd_groups_count(&groups); group++) {
        pd_groups_get(&groups, group, &members);
        for (size_t i = 0; i < members.count && members.count > 1; i++) {
            texts[members.items[i]] = reduce(texts[members.items[i]], detail);
        }
    }
    PD_RELEASE(members);
    pd_groups_release(&groups);
    return texts;
}
