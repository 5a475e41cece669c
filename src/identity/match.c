/* Functions are put into groups by a key, and paired within each group. The first key is strict; later ones are looser
 * and see only what is still unpaired. */
#include "identity/match.h"

#include "identity/names.h"
#include "identity/namesakes.h"
#include "identity/places.h"

enum pass {
    SAME_NAME,           /* and the same file and module */
    SAME_BUT_NUMBERS,    /* likewise */
    PLACE_UNKNOWN,       /* on one side; or the same file in another module */
    SAME_BUT_PARAMETERS, /* likewise */
};

enum { LARGEST_LOOSE_GROUP = 32 };

/* A pair whose name is unique in its file. It shows how far the lines near it have moved. */
struct anchor {
    pd_id file;
    uint32_t lines[2];
};

struct group {
    pd_id first[2]; /* members are linked through `next` */
    uint32_t count[2];
};

struct matching {
    const struct pd_profile *profiles[2];
    enum pd_grouping grouping;
    struct pd_places files;
    struct pd_places modules;
    pd_id *partners[2];
    pd_id *next[2];
    double *weights[2]; /* made when first needed */
    PD_ARRAY(struct group) groups;
    PD_ARRAY(struct anchor) anchors;
    pd_buffer scratch;
};

static struct pd_text name_of(const struct matching *matching, int side, pd_id function) {
    return pd_profile_text(matching->profiles[side], matching->profiles[side]->functions.items[function].name);
}

static bool names_are_places(enum pd_grouping grouping) {
    return grouping == PD_BY_FILE || grouping == PD_BY_MODULE;
}

static void pair(struct matching *matching, pd_id first, pd_id second) {
    matching->partners[0][first] = second;
    matching->partners[1][second] = first;
}

/* False if the function has no part in this pass. */
static bool make_key(struct matching *matching, enum pass pass, int side, pd_id function, struct pd_key *key) {
    struct pd_text name = name_of(matching, side, function);
    if (pass != SAME_NAME) {
        if (pass != SAME_BUT_NUMBERS && matching->partners[side][function] != PD_NONE) {
            return false;
        }
        struct pd_text stem = pass == SAME_BUT_PARAMETERS ? pd_name_without_parameters(name) : name;
        stem = pd_name_without_generated_numbers(stem, &matching->scratch);
        if (pass == SAME_BUT_NUMBERS && stem.size == name.size) {
            return false;
        }
        name = stem;
    }
    *key = pd_key_of_text(names_are_places(matching->grouping) ? pd_text_of("") : name);
    if (pass == SAME_NAME || pass == SAME_BUT_NUMBERS) {
        key->low += (uint64_t)matching->files.of_function[side][function] << 32;
        key->high += matching->modules.of_function[side][function];
    }
    return true;
}

static void form_groups(struct matching *matching, enum pass pass) {
    struct pd_table index = {0};
    pd_table_reserve(&index, pass == SAME_NAME ? matching->profiles[0]->functions.count : 0);
    matching->groups.count = 0;
    for (int side = 0; side < 2; side++) {
        for (pd_id function = 0; function < matching->profiles[side]->functions.count; function++) {
            struct pd_key key;
            if (!make_key(matching, pass, side, function, &key)) {
                continue;
            }
            pd_id id = pd_table_intern(&index, key, matching->groups.count);
            if (id == matching->groups.count) {
                PD_PUSH(matching->groups, (struct group){{PD_NONE, PD_NONE}, {0, 0}});
            }
            struct group *group = &matching->groups.items[id];
            matching->next[side][function] = group->first[side];
            group->first[side] = function;
            group->count[side]++;
        }
    }
    pd_table_release(&index);
}

static double *self_shares(const struct pd_profile *profile) {
    double *shares = PD_NEW(double, profile->functions.count);
    const struct pd_metric *metric = &profile->metrics.items[0];
    double total = fabs(pd_metric_total(metric));
    for (size_t i = 0; i < metric->sample_costs.count && total > 0; i++) {
        if (profile->samples.items[i].stack != PD_ROOT) {
            shares[pd_profile_leaf_function(profile, profile->samples.items[i].stack)] +=
                fabs(metric->sample_costs.items[i]) / total;
        }
    }
    return shares;
}

static int by_place(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct anchor *a = left;
    const struct anchor *b = right;
    if (a->file != b->file) {
        return PD_ORDER(a->file, b->file);
    }
    return a->lines[0] != b->lines[0] ? PD_ORDER(a->lines[0], b->lines[0]) : PD_ORDER(a->lines[1], b->lines[1]);
}

/* The nearest anchor above the first profile's line, else the nearest below; NULL if the file has none. */
static const struct anchor *find_anchor(const struct matching *matching, pd_id file, uint32_t line) {
    const struct anchor wanted = {file, {line, UINT32_MAX}};
    size_t low = 0;
    for (size_t high = matching->anchors.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (by_place(&matching->anchors.items[middle], &wanted, NULL) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low && matching->anchors.items[low - 1].file == file) {
        return &matching->anchors.items[low - 1];
    }
    return low < matching->anchors.count && matching->anchors.items[low].file == file ? &matching->anchors.items[low]
                                                                                      : NULL;
}

static struct pd_namesake describe(struct matching *matching, enum pass pass, int side, pd_id id, bool *is_anchored) {
    struct pd_function function = matching->profiles[side]->functions.items[id];
    if (!matching->weights[side]) {
        matching->weights[side] = self_shares(matching->profiles[side]);
    }
    struct pd_namesake namesake = {.function = id, .weight = matching->weights[side][id]};
    if (pass == SAME_BUT_NUMBERS) {
        namesake.position = (uint64_t)function.line << 32 | pd_name_last_number(name_of(matching, side, id));
        /* Pairs of the same name are known from the first pass. */
        pd_id partner = matching->partners[side][id];
        namesake.identity = side == 1 && partner != PD_NONE ? partner : (uint64_t)side << 32 | id;
        return namesake;
    }
    const struct anchor *anchor =
        side ? NULL : find_anchor(matching, matching->files.of_function[0][id], function.line);
    if (anchor && function.line) {
        function.line += anchor->lines[1] - anchor->lines[0];
        *is_anchored = true;
    }
    namesake.position = namesake.identity = (uint64_t)function.line << 32 | function.variant;
    if (matching->grouping == PD_BY_LINE && function.variant) {
        namesake.identity = function.variant; /* the distance from the function's start */
    }
    return namesake;
}

static void pair_namesakes(struct matching *matching, enum pass pass, const struct group *group) {
    pd_namesakes members[2] = {{0}, {0}};
    bool is_anchored = false;
    for (int side = 0; side < 2; side++) {
        for (pd_id id = group->first[side]; id != PD_NONE; id = matching->next[side][id]) {
            PD_PUSH(members[side], describe(matching, pass, side, id, &is_anchored));
        }
    }
    enum pd_namesake_rule rule = is_anchored ? PD_NAMESAKES_IDENTICAL_FIRST : PD_NAMESAKES_BEST_FIT;
    if (matching->grouping == PD_BY_LINE) {
        rule = PD_NAMESAKES_IDENTICAL_ONLY;
    }
    pd_namesakes_pair(members, rule);
    for (int side = 0; side < 2; side++) {
        PD_EACH (member, members[side]) {
            matching->partners[side][member->function] =
                member->partner == PD_NONE ? PD_NONE : members[!side].items[member->partner].function;
        }
    }
    PD_RELEASE(members[0]);
    PD_RELEASE(members[1]);
}

static void pair_same_names(struct matching *matching) {
    form_groups(matching, SAME_NAME);
    bool any_namesakes = false;
    PD_EACH (group, matching->groups) {
        if (group->count[0] == 1 && group->count[1] == 1 && matching->grouping != PD_BY_LINE) {
            pair(matching, group->first[0], group->first[1]);
            struct anchor anchor = {matching->files.of_function[0][group->first[0]],
                                    {matching->profiles[0]->functions.items[group->first[0]].line,
                                     matching->profiles[1]->functions.items[group->first[1]].line}};
            if (anchor.lines[0] && anchor.lines[1]) {
                PD_PUSH(matching->anchors, anchor);
            }
            group->count[0] = 0;
        }
        any_namesakes |= group->count[0] && group->count[1];
    }
    if (any_namesakes) {
        pd_sort(matching->anchors.items, matching->anchors.count, sizeof(struct anchor), by_place, NULL);
    }
    PD_EACH (group, matching->groups) {
        if (group->count[0] && group->count[1]) {
            pair_namesakes(matching, SAME_NAME, group);
        }
    }
}

static bool has_unpaired_numbered_name(struct matching *matching, int side) {
    struct pd_key key;
    for (pd_id id = 0; id < matching->profiles[side]->functions.count; id++) {
        if (matching->partners[side][id] == PD_NONE && make_key(matching, SAME_BUT_NUMBERS, side, id, &key)) {
            return true;
        }
    }
    return false;
}

static void pair_numbered_names(struct matching *matching) {
    if (!has_unpaired_numbered_name(matching, 0) || !has_unpaired_numbered_name(matching, 1)) {
        return;
    }
    form_groups(matching, SAME_BUT_NUMBERS);
    PD_EACH (group, matching->groups) {
        if (group->count[0] && group->count[1]) {
            pair_namesakes(matching, SAME_BUT_NUMBERS, group);
        }
    }
}

static bool places_agree_loosely(const struct matching *matching, pd_id first, pd_id second) {
    pd_id files[2] = {matching->files.of_function[0][first], matching->files.of_function[1][second]};
    pd_id modules[2] = {matching->modules.of_function[0][first], matching->modules.of_function[1][second]};
    if (files[0] && files[1]) {
        return files[0] == files[1] && modules[0] != modules[1];
    }
    return (!modules[0] || !modules[1] || modules[0] == modules[1]) &&
           (files[0] != files[1] || modules[0] != modules[1]);
}

/* The one member of the other side that `id` may be, or PD_NONE. */
static pd_id sole_candidate(const struct matching *matching, enum pass pass, const struct group *group, int side,
                            pd_id id) {
    pd_id found = PD_NONE;
    for (pd_id other = group->first[!side]; other != PD_NONE; other = matching->next[!side][other]) {
        pd_id first = side ? other : id;
        pd_id second = side ? id : other;
        bool same_place = matching->files.of_function[0][first] == matching->files.of_function[1][second] &&
                          matching->modules.of_function[0][first] == matching->modules.of_function[1][second];
        if (same_place ? pass == SAME_BUT_PARAMETERS : places_agree_loosely(matching, first, second)) {
            if (found != PD_NONE) {
                return PD_NONE;
            }
            found = other;
        }
    }
    return found;
}

static void pair_loosely(struct matching *matching, enum pass pass) {
    form_groups(matching, pass);
    PD_EACH (group, matching->groups) {
        if (group->count[0] > LARGEST_LOOSE_GROUP || group->count[1] > LARGEST_LOOSE_GROUP) {
            continue;
        }
        for (pd_id id = group->first[0]; id != PD_NONE; id = matching->next[0][id]) {
            pd_id other = sole_candidate(matching, pass, group, 0, id);
            if (other != PD_NONE && sole_candidate(matching, pass, group, 1, other) == id) {
                pair(matching, id, other);
            }
        }
    }
}

pd_id *pd_match_functions(const struct pd_profile *first, const struct pd_profile *second, enum pd_grouping grouping) {
    struct matching matching = {.profiles = {first, second}, .grouping = grouping};
    bool by_place_only = names_are_places(grouping);
    matching.files = pd_places_match(matching.profiles, PD_PLACE_FILE, by_place_only);
    matching.modules = pd_places_match(matching.profiles, PD_PLACE_MODULE, by_place_only);
    for (int side = 0; side < 2; side++) {
        matching.partners[side] = pd_ids_new(matching.profiles[side]->functions.count);
        matching.next[side] = pd_ids_new(matching.profiles[side]->functions.count);
    }
    pair_same_names(&matching);
    if (grouping == PD_BY_FUNCTION) {
        pair_numbered_names(&matching);
        pair_loosely(&matching, PLACE_UNKNOWN);
        if (strcmp(first->format, second->format) != 0) {
            pair_loosely(&matching, SAME_BUT_PARAMETERS);
        }
    }
    pd_places_release(&matching.files);
    pd_places_release(&matching.modules);
    for (int side = 0; side < 2; side++) {
        free(matching.next[side]);
        free(matching.weights[side]);
    }
    free(matching.partners[0]);
    PD_RELEASE(matching.groups);
    PD_RELEASE(matching.anchors);
    PD_RELEASE(matching.scratch);
    return matching.partners[1];
}
