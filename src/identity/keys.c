#include "identity/keys.h"

static struct pd_key description_of(const struct pd_version *version, pd_function_id id) {
    return pd_function_key(pd_profile_function_text(version->build.slice.profile, id));
}

/* Gives each function the key of its counterpart in `before`. Keys without a counterpart are recorded in `lapsed`. */
static void inherit_keys(const struct pd_version *before, struct pd_version *version, enum pd_grouping grouping,
                         struct pd_table *lapsed) {
    struct pd_counterparts counterparts =
        pd_match_functions((struct pd_build[]){before->build, version->build}, grouping);
    size_t earlier_count = before->build.slice.profile->functions.count;
    bool *is_taken = PD_NEW(bool, earlier_count);
    for (pd_function_id id = 0; id < version->build.slice.profile->functions.count; id++) {
        if (counterparts.earlier[id] != PD_NONE) {
            version->keys[id] = before->keys[counterparts.earlier[id]];
            is_taken[counterparts.earlier[id]] = true;
        }
    }
    for (pd_function_id id = 0; lapsed && id < earlier_count; id++) {
        if (before->keys[id] != PD_NONE && !is_taken[id]) {
            pd_table_set(lapsed, description_of(before, id), before->keys[id]);
        }
    }
    version->is_renamed = counterparts.is_renamed;
    free(is_taken);
    free(counterparts.earlier);
}

size_t pd_assign_keys(struct pd_version *versions, size_t count, enum pd_grouping grouping) {
    struct pd_table lapsed = {0};
    PD_ARRAY(size_t) last_versions = {0}; /* by key: the last version that has it */
    for (size_t at = 0; at < count; at++) {
        struct pd_version *version = &versions[at];
        size_t function_count = version->build.slice.profile->functions.count;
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
            if (!version->build.is_present[id] || version->keys[id] != PD_NONE) {
                continue;
            }
            pd_id key = lapsed.count ? pd_table_find(&lapsed, description_of(version, id)) : PD_NONE;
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

void pd_version_release(struct pd_version *version) {
    free((bool *)version->build.is_present);
    free(version->is_renamed);
}
