#include "identity/canonical.h"

#include "base/groups.h"
#include "identity/names.h"
#include "model/merge.h"

struct search {
    const struct pd_profile *profile;
    const struct pd_replacements *renames;
    pd_buffer scratch;
    pd_buffer renamed;
    bool was_renamed;
};

/* Sets `is_clone` if the rules changed the name without finding a source location in it. */
static struct pd_function_text canonical_text(struct search *search, pd_function_id id, bool *is_clone) {
    struct pd_function_text own = pd_profile_function_text(search->profile, id);
    struct pd_function_text text = pd_function_canonical(own, &search->scratch);
    *is_clone = !pd_text_equal(text.name, own.name) && text.line == own.line && !text.variant;
    if (search->renames && pd_replace(search->renames, text.name, &search->renamed)) {
        text.name = pd_buffer_text(&search->renamed);
        search->was_renamed = true;
    }
    return text;
}

static bool any_changes(struct search *search) {
    for (pd_function_id id = 0; id < search->profile->functions.count; id++) {
        bool is_clone;
        if (pd_function_compare(canonical_text(search, id, &is_clone), pd_profile_function_text(search->profile, id))) {
            return true;
        }
    }
    return false;
}

static struct pd_key key_without_line(struct pd_function function) {
    return pd_key_of_ids(function.name, function.file, function.module);
}

/* A compiler's clone often has its own start line, or none, but must still be merged with the original function. If
 * several functions have that name, the original is the nearest one above the clone. */
static bool is_better_origin(struct pd_function clone, struct pd_function a, struct pd_function b) {
    if ((a.line <= clone.line) != (b.line <= clone.line)) {
        return a.line <= clone.line;
    }
    return a.line != b.line ? (a.line > b.line) == (a.line <= clone.line) : a.variant < b.variant;
}

static void join_clones(struct pd_function *functions, const bool *is_clone, size_t count) {
    enum { MOST_ORIGINS = 64 };
    struct pd_groups groups = {0};
    for (pd_function_id id = 0; id < count; id++) {
        pd_groups_add(&groups, key_without_line(functions[id]), id);
    }
    pd_ids members = {0};
    for (size_t group = 0; group < pd_groups_count(&groups); group++) {
        pd_groups_get(&groups, group, &members);
        uint32_t first_line = UINT32_MAX;
        PD_EACH (member, members) {
            first_line = functions[*member].line < first_line ? functions[*member].line : first_line;
        }
        for (size_t i = 0; i < members.count && members.count <= MOST_ORIGINS; i++) {
            struct pd_function *clone = &functions[members.items[i]];
            const struct pd_function *best = NULL;
            PD_EACH (member, members) {
                if (!is_clone[*member] && (!best || is_better_origin(*clone, functions[*member], *best))) {
                    best = &functions[*member];
                }
            }
            if (is_clone[members.items[i]]) {
                clone->line = best ? best->line : first_line;
                clone->variant = best ? best->variant : 0;
            }
        }
    }
    PD_RELEASE(members);
    pd_groups_release(&groups);
}

struct pd_canonical pd_canonical_functions(const struct pd_profile *profile, const struct pd_replacements *renames) {
    struct search search = {profile, renames};
    struct pd_canonical canonical = {0};
    if (any_changes(&search)) {
        size_t count = profile->functions.count;
        struct pd_profile *table = canonical.table = pd_profile_new_like(profile);
        struct pd_function *functions = PD_NEW(struct pd_function, count);
        bool *is_clone = PD_NEW(bool, count);
        for (pd_function_id id = 0; id < count; id++) {
            struct pd_function_text text = canonical_text(&search, id, &is_clone[id]);
            functions[id] = (struct pd_function){.line = text.line, .variant = text.variant};
            functions[id].name = pd_profile_string(table, text.name);
            functions[id].file = pd_profile_string(table, text.file);
            functions[id].module = pd_profile_string(table, text.module);
        }
        join_clones(functions, is_clone, count);
        canonical.ids = pd_ids_new(count);
        for (pd_function_id id = 0; id < count; id++) {
            canonical.ids[id] = pd_profile_function_of_ids(table, functions[id]);
        }
        free(is_clone);
        free(functions);
    }
    canonical.was_renamed = search.was_renamed;
    PD_RELEASE(search.scratch);
    PD_RELEASE(search.renamed);
    return canonical;
}
