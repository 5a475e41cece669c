#include "identity/matching.h"

static int by_description(const void *left, const void *right, void *profile) {
    pd_function_id a = *(const pd_id *)left;
    pd_function_id b = *(const pd_id *)right;
    int order = pd_function_compare(pd_profile_function_text(profile, a), pd_profile_function_text(profile, b));
    return order ? order : PD_ORDER(a, b);
}

/* In `ids`, the functions of side 1 are numbered after those of side 0. */
static void add_family(const struct pd_matching *matching, struct pd_families *families, const pd_ids *ids) {
    size_t first_count = pd_matched_profile(matching, 0)->functions.count;
    struct pd_family family = {0};
    PD_EACH (id, *ids) {
        int side = *id >= first_count;
        pd_function_id function = *id - (pd_id)(side * first_count);
        PD_PUSH(family.members[side], function);
        families->of_function[side][function] = (pd_id)families->all.count;
    }
    for (int side = 0; side < 2; side++) {
        pd_sort(family.members[side].items, family.members[side].count, sizeof(pd_id), by_description,
                pd_matched_profile(matching, side));
    }
    PD_PUSH(families->all, family);
}

/* All keys are made first, so that the table is sized once and its slots can be fetched early. */
static void add_to_groups(struct pd_groups *groups, const struct pd_matching *matching, pd_key_maker *make_key,
                          void *context) {
    enum { AHEAD = 16 };
    PD_ARRAY(struct keyed {
        struct pd_key key;
        pd_id id;
    })
    all = {0};
    pd_id first_id = 0;
    for (int side = 0; side < 2; side++) {
        pd_id count = (pd_id)pd_matched_profile(matching, side)->functions.count;
        for (pd_function_id id = 0; id < count; id++) {
            struct pd_key key;
            if (pd_is_unpaired(matching, side, id) && make_key(context, side, id, &key)) {
                PD_PUSH(all, (struct keyed){key, first_id + id});
            }
        }
        first_id = count;
    }
    pd_table_reserve(&groups->index, all.count / 2);
    for (size_t i = 0; i < all.count; i++) {
        pd_table_prefetch(&groups->index, all.items[i + AHEAD < all.count ? i + AHEAD : i].key);
        pd_groups_add(groups, all.items[i].key, all.items[i].id);
    }
    PD_RELEASE(all);
}

struct pd_families pd_find_families(struct pd_matching *matching, pd_key_maker *make_key,
                                    bool (*pairs_at_once)(void *context, pd_function_id first, pd_function_id second),
                                    void *context) {
    pd_id first_count = (pd_id)pd_matched_profile(matching, 0)->functions.count;
    struct pd_families families = {0};
    struct pd_groups groups = {0};
    for (int side = 0; side < 2; side++) {
        families.of_function[side] = pd_ids_new(pd_matched_profile(matching, side)->functions.count + 1);
    }
    add_to_groups(&groups, matching, make_key, context);
    pd_ids ids = {0};
    for (size_t group = 0; group < pd_groups_count(&groups); group++) {
        pd_groups_get(&groups, group, &ids);
        if (ids.count < 2 || ids.items[0] < first_count || PD_LAST(ids) >= first_count) {
            continue;
        }
        if (ids.count == 2 && pairs_at_once && pairs_at_once(context, ids.items[1], ids.items[0] - first_count)) {
            pd_pair(matching, ids.items[1], ids.items[0] - first_count);
        } else {
            add_family(matching, &families, &ids);
        }
    }
    PD_RELEASE(ids);
    pd_groups_release(&groups);
    return families;
}

void pd_families_release(struct pd_families *families) {
    PD_EACH (family, families->all) {
        PD_RELEASE(family->members[0]);
        PD_RELEASE(family->members[1]);
    }
    PD_RELEASE(families->all);
    free(families->of_function[0]);
    free(families->of_function[1]);
}

bool pd_family_is_open(const struct pd_matching *matching, const struct pd_family *family) {
    bool has_unpaired[2] = {false, false};
    for (int side = 0; side < 2; side++) {
        PD_EACH (member, family->members[side]) {
            has_unpaired[side] |= pd_is_unpaired(matching, side, *member);
        }
    }
    return has_unpaired[0] && has_unpaired[1];
}
