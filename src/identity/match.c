/* Functions are grouped into families by a key. The first key is strict. Later keys are looser, and apply only to
 * functions that are still unpaired. A family with one function on each side is a pair. In larger families, the
 * evidence decides. Renames are looked for last. */
#include "identity/evidence.h"
#include "identity/names.h"
#include "identity/namesakes.h"
#include "identity/renames.h"

enum pass {
    SAME_PLACE,          /* and the same name but for generated parts */
    SAME_NAME,           /* where a side lacks the place, or has the file in another module */
    SAME_STEM,           /* likewise */
    SAME_BUT_PARAMETERS, /* likewise, or in the same place */
};

/* Paired namesakes are evidence for renames, and the reverse, so the two steps take turns. */
enum { MOST_TURNS = 8 };

struct search {
    struct pd_matching matching;
    enum pd_grouping grouping;
    enum pass pass;
    pd_buffer scratch;
};

static bool names_are_places(enum pd_grouping grouping) {
    return grouping == PD_BY_FILE || grouping == PD_BY_MODULE || grouping == PD_BY_PACKAGE;
}

static struct pd_text name_for_pass(struct search *search, struct pd_function_text function) {
    if (search->grouping != PD_BY_FUNCTION || search->pass == SAME_NAME) {
        bool is_place = names_are_places(search->grouping) && (function.file.size || function.module.size);
        return is_place ? pd_text_of("") : function.name;
    }
    if (search->pass == SAME_PLACE && pd_name_is_minified(function)) {
        return pd_text_of("(minified)");
    }
    bool drops_parameters = search->pass == SAME_BUT_PARAMETERS;
    return pd_name_stem(drops_parameters ? pd_name_without_parameters(function.name) : function.name, &search->scratch)
        .text;
}

static bool make_key(void *context, int side, pd_function_id id, struct pd_key *key) {
    struct search *search = context;
    struct pd_function_text function = pd_matched_text(&search->matching, side, id);
    if (search->grouping == PD_BY_LINE) {
        *key = pd_key_of_number(function.variant, 0);
        return true;
    }
    *key = pd_key_of_text(name_for_pass(search, function));
    if (search->pass == SAME_PLACE) {
        key->low += (uint64_t)search->matching.files.of_function[side][id] << 32;
        key->high += search->matching.modules.of_function[side][id];
    }
    return true;
}

static bool has_same_place(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    return matching->files.of_function[0][first] == matching->files.of_function[1][second] &&
           matching->modules.of_function[0][first] == matching->modules.of_function[1][second];
}

static bool places_may_be_one(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    pd_id files[2] = {matching->files.of_function[0][first], matching->files.of_function[1][second]};
    pd_id modules[2] = {matching->modules.of_function[0][first], matching->modules.of_function[1][second]};
    return files[0] && files[1] ? files[0] == files[1] : !modules[0] || !modules[1] || modules[0] == modules[1];
}

/* Functions in the same file and module were considered in the first pass. */
static bool places_differ_in_detail(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    return !has_same_place(matching, first, second) && places_may_be_one(matching, first, second);
}

static pd_place_check *place_check_of(enum pass pass) {
    return pass == SAME_BUT_PARAMETERS ? places_may_be_one : places_differ_in_detail;
}

/* The two sides may have sampled different anonymous functions of a file. */
static bool pairs_at_once(void *context, pd_function_id first, pd_function_id second) {
    const struct search *search = context;
    struct pd_function_text function = pd_matched_text(&search->matching, 0, first);
    if (search->grouping != PD_BY_FUNCTION) {
        return true;
    }
    if (function.line && (pd_name_is_anonymous(function.name) || pd_name_is_minified(function))) {
        return false;
    }
    return search->pass == SAME_PLACE || place_check_of(search->pass)(&search->matching, first, second);
}

static struct pd_families find_families(struct search *search, enum pass pass) {
    search->pass = pass;
    return pd_find_families(&search->matching, make_key, pairs_at_once, search);
}

static void pair_loosely(struct search *search, const pd_anchors *anchors) {
    struct pd_matching *matching = &search->matching;
    bool formats_differ = strcmp(pd_matched_profile(matching, 0)->format, pd_matched_profile(matching, 1)->format) != 0;
    for (enum pass pass = SAME_NAME; pass <= (formats_differ ? SAME_BUT_PARAMETERS : SAME_STEM); pass++) {
        struct pd_families families = find_families(search, pass);
        pd_pair_namesakes(matching, &families, anchors, place_check_of(pass), PD_ONLY_CLEAR_WINNERS);
        pd_pair_namesakes(matching, &families, anchors, place_check_of(pass), PD_ANY_WINNER);
        pd_families_release(&families);
    }
}

static void pair_functions(struct search *search) {
    struct pd_matching *matching = &search->matching;
    struct pd_families namesakes = find_families(search, SAME_PLACE);
    pd_anchors anchors = pd_find_anchors(matching);
    pd_pair_namesakes(matching, &namesakes, &anchors, NULL, PD_ONLY_CLEAR_WINNERS);
    if (search->grouping == PD_BY_FUNCTION) {
        pair_loosely(search, &anchors);
    }
    bool may_be_renamed = !matching->builds[1].is_same_code;
    for (int turn = 0; may_be_renamed && turn < MOST_TURNS &&
                       pd_pair_renamed(matching, &namesakes, &anchors, PD_ONLY_CLEAR_WINNERS) &&
                       pd_pair_namesakes(matching, &namesakes, &anchors, NULL, PD_ONLY_CLEAR_WINNERS);
         turn++) {
    }
    pd_pair_namesakes(matching, &namesakes, &anchors, NULL, PD_ANY_WINNER);
    if (may_be_renamed) {
        pd_pair_renamed(matching, NULL, &anchors, PD_ANY_WINNER);
    }
    PD_RELEASE(anchors);
    pd_families_release(&namesakes);
}

/* Lines and threads do not call each other by name, so there is no evidence to weigh. */
static void pair_by_key_alone(struct search *search) {
    struct pd_families families = find_families(search, SAME_PLACE);
    pd_families_release(&families);
}

static float *find_shares(const struct pd_build *build) {
    size_t count = build->slice.profile->functions.count;
    float *shares = PD_NEW(float, count);
    double selves = 0;
    double largest_total = 0;
    for (size_t id = 0; id < count; id++) {
        selves += fmax(0, fabs(build->costs[id].self));
        largest_total = fmax(largest_total, fabs(build->costs[id].total));
    }
    double size = selves > 0 ? selves : largest_total;
    for (size_t id = 0; id < count && size > 0; id++) {
        shares[id] = (float)(fmax(0, fmax(fabs(build->costs[id].total), fabs(build->costs[id].self))) / size);
    }
    return shares;
}

static bool has_edges(const struct pd_profile *profile) {
    for (size_t stack = 1; stack < profile->stacks.nodes.count; stack++) {
        if (profile->stacks.nodes.items[stack].parent != PD_ROOT) {
            return true;
        }
    }
    return profile->edges.count > 0;
}

struct pd_counterparts pd_match_functions(const struct pd_build builds[2], enum pd_grouping grouping) {
    const struct pd_profile *const profiles[] = {builds[0].slice.profile, builds[1].slice.profile};
    struct search search = {{.builds = builds,
                             .files = pd_places_match(profiles, PD_PLACE_FILE, names_are_places(grouping)),
                             .modules = pd_places_match(profiles, PD_PLACE_MODULE, names_are_places(grouping)),
                             .is_renamed = PD_NEW(bool, profiles[1]->functions.count),
                             .is_flat = !has_edges(profiles[0]) || !has_edges(profiles[1])},
                            grouping};
    struct pd_matching *matching = &search.matching;
    for (int side = 0; side < 2; side++) {
        matching->shares[side] = find_shares(&builds[side]);
        matching->partners[side] = pd_ids_new(profiles[side]->functions.count + 1);
    }
    pd_pair(matching, (pd_id)profiles[0]->functions.count, (pd_id)profiles[1]->functions.count);
    if (grouping == PD_BY_LINE || grouping == PD_BY_THREAD || grouping == PD_BY_LABEL) {
        pair_by_key_alone(&search);
    } else {
        pair_functions(&search);
    }
    pd_neighbours_release(matching);
    pd_places_release(&matching->files);
    pd_places_release(&matching->modules);
    free(matching->shares[0]);
    free(matching->shares[1]);
    free(matching->partners[0]);
    PD_RELEASE(search.scratch);
    return (struct pd_counterparts){matching->partners[1], matching->is_renamed};
}
