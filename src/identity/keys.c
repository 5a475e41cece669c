#include "identity/keys.h"

static struct pd_key description_of(const struct pd_profile *profile, pd_function_id id) {
    struct pd_function_text function = pd_profile_function_text(profile, id);
    const uint64_t parts[] = {pd_key_of_text(function.name).low, pd_key_of_text(function.file).low,
                              pd_key_of_text(function.module).low, (uint64_t)function.line << 32 | function.variant};
    return pd_key_of_bytes(parts, sizeof parts);
}

/* Hands on the keys of `before`, and notes in `lapsed` those that find no taker. */
static void inherit_keys(const struct pd_version *before, struct pd_version *version, enum pd_grouping grouping,
                         struct pd_table *lapsed) {
    pd_function_id *partners = pd_match_functions(before->profile, version->profile, grouping);
    bool *is_taken = PD_NEW(bool, before->profile->functions.count);
    for (pd_function_id id = 0; id < version->profile->functions.count; id++) {
        if (version->is_present[id] && partners[id] != PD_NONE) {
            version->keys[id] = before->keys[partners[id]];
            is_taken[partners[id]] = true;
        }
    }
    for (pd_function_id id = 0; lapsed && id < before->profile->functions.count; id++) {
        if (before->keys[id] != PD_NONE && !is_taken[id]) {
            pd_table_set(lapsed, description_of(before->profile, id), before->keys[id]);
        }
    }
    free(is_taken);
    free(partners);
}

size_t pd_assign_keys(struct pd_version *versions, size_t count, enum pd_grouping grouping) {
    struct pd_table lapsed = {0};
    PD_ARRAY(size_t) last_versions = {0}; /* by key: the last version that has it */
    for (size_t at = 0; at < count; at++) {
        struct pd_version *version = &versions[at];
        size_t function_count = version->profile->functions.count;
        version->keys = pd_ids_new(function_count);
        if (at) {
            inherit_keys(version - 1, version, grouping, at + 1 < count ? &lapsed : NULL);
        }
        for (pd_function_id id = 0; id < function_count; id++) {
            if (version->keys[id] < last_versions.count) {
                last_versions.items[version->keys[id]] = at;
            }
        }
        for (pd_function_id id = 0; id < function_count; id++) {
            if (!version->is_present[id] || version->keys[id] != PD_NONE) {
                continue;
            }
            pd_id key = lapsed.count ? pd_table_find(&lapsed, description_of(version->profile, id)) : PD_NONE;
            if (key >= last_versions.count || last_versions.items[key] == at) {
                key = (pd_id)last_versions.count;
                PD_PUSH(last_versions, at);
            }
            last_versions.items[key] = at;
            version->keys[id] = key;
        }
    }
    size_t key_count = last_versions.count;
    PD_RELEASE(last_versions);
    pd_table_release(&lapsed);
    return key_count;
}
