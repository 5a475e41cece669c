#include "identity/renames.h"

#include "identity/evidence.h"
#include "identity/names.h"

static const double MOST = 0.5;
static const double SAME_CALLERS = 0.7;

/* If the callers are the only evidence, and one function costs less than this share of the other, the two are probably
 * unrelated. They stay unpaired, so the whole cost of each counts as a change. */
static const double LEAST_COST_LIKENESS = 1.0 / 3;

/* A function with fewer samples in a mean run cannot get a verdict. With fewer in all runs together, it may be missing
 * from the other side by chance. */
static const double LEAST_SAMPLES = 10;

/* Agreeing callers, agreeing callees and like names each weigh up to 1. */
static const double POSITION_WEIGHT = 0.6;
static const double COST_WEIGHT = 0.5;
static const double QUALIFIER_WEIGHT = 0.75; /* for each class or namespace that the names also share */

enum { MOST_WORDS = 3 };

struct search {
    struct pd_matching *matching;
    const pd_anchors *anchors;
    bool *is_free[2];                        /* by function */
    struct pd_families families[MOST_WORDS]; /* of names that end in the same word, the same two words, and so on */
    size_t words;                            /* of the families that are being found */
    struct pd_neighbour *hot;                /* the free functions of side 1, by cost */
    size_t hot_count;
};

static bool key_of_ending(void *context, int side, pd_function_id function, struct pd_key *key) {
    const struct search *search = context;
    struct pd_text name = pd_name_ending(pd_matched_text(search->matching, side, function).name, search->words);
    *key = pd_key_of_text(name);
    return search->is_free[side][function] && !pd_name_is_anonymous(name);
}

static bool propose(void *context, pd_function_id first, pd_ids *candidates) {
    enum { MOST_OF_ONE_NAME = 16 };
    const struct search *search = context;
    float share = search->matching->shares[0][first];
    for (const struct pd_families *families = search->families; families < search->families + MOST_WORDS; families++) {
        pd_id family = families->of_function[0][first];
        pd_ids members = family == PD_NONE ? (pd_ids){0} : families->all.items[family].members[1];
        for (size_t i = 0; members.count <= MOST_OF_ONE_NAME && i < members.count; i++) {
            PD_PUSH(*candidates, members.items[i]);
        }
    }
    if (search->matching->is_flat) {
        pd_propose_by_cost(search->matching, search->hot, search->hot_count, share, candidates);
    }
    return search->is_free[0][first] &&
           (search->families[0].of_function[0][first] != PD_NONE || share >= PD_HOT_SHARE / 2);
}

struct signs {
    struct pd_agreement callers;
    struct pd_agreement callees;
    double name_likeness;
    double cost_likeness;
    size_t common_words; /* at the names' ends */
    bool same_position;
};

static bool differs(const struct pd_places *places, pd_function_id first, pd_function_id second) {
    pd_id a = places->of_function[0][first];
    pd_id b = places->of_function[1][second];
    return a && b && a != b;
}

static bool are_well_sampled(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    bool can_get_verdict = false;
    for (int side = 0; side < 2; side++) {
        const struct pd_build *build = &matching->builds[side];
        double samples =
            build->samples == 0 ? INFINITY : build->samples * matching->shares[side][side ? second : first];
        if (round(samples * (double)build->runs) < LEAST_SAMPLES) {
            return false;
        }
        can_get_verdict |= round(samples) >= LEAST_SAMPLES;
    }
    return can_get_verdict;
}

static bool is_enough(const struct pd_matching *matching, const struct signs *signs, pd_function_id first,
                      pd_function_id second) {
    /* Two functions that hand their work to quite different callees do different things. */
    if (pd_disagrees(signs->callees)) {
        return false;
    }
    if (signs->common_words) {
        return matching->is_flat || signs->callers.shared >= MOST || signs->callees.shared >= MOST ||
               (!pd_disagrees(signs->callers) && signs->cost_likeness >= MOST);
    }
    bool names_are_alike = signs->name_likeness >= MOST;
    if (fmaxf(matching->shares[0][first], matching->shares[1][second]) < PD_HOT_SHARE ||
        (differs(&matching->modules, first, second) && !names_are_alike)) {
        return false;
    }
    /* A flat profile has no callers. Being in the same file is the next best evidence. */
    pd_id file = matching->files.of_function[0][first];
    bool has_same_role = matching->is_flat ? file && file == matching->files.of_function[1][second]
                                           : signs->callers.shared >= SAME_CALLERS;
    if (has_same_role) {
        return names_are_alike || signs->same_position || signs->callees.shared >= MOST ||
               signs->cost_likeness >= LEAST_COST_LIKENESS;
    }
    return signs->callees.shared >= SAME_CALLERS && !pd_disagrees(signs->callers) &&
           (names_are_alike || signs->same_position || signs->cost_likeness >= MOST);
}

static size_t count_common_words(const struct search *search, pd_function_id first, pd_function_id second) {
    size_t words = 0;
    while (words < MOST_WORDS && search->families[words].of_function[0][first] != PD_NONE &&
           search->families[words].of_function[0][first] == search->families[words].of_function[1][second]) {
        words++;
    }
    return words;
}

static double score(void *context, pd_function_id first, pd_function_id second) {
    const struct search *search = context;
    const struct pd_matching *matching = search->matching;
    if (!search->is_free[1][second] || !are_well_sampled(matching, first, second)) {
        return 0;
    }
    struct signs signs = {.callers = pd_compare_neighbours(matching, search->families, PD_CALLERS, first, second),
                          .callees = pd_compare_neighbours(matching, search->families, PD_CALLEES, first, second),
                          .name_likeness = pd_name_likeness(pd_matched_text(matching, 0, first).name,
                                                            pd_matched_text(matching, 1, second).name),
                          .cost_likeness = pd_cost_likeness(matching, first, second),
                          .common_words = count_common_words(search, first, second),
                          .same_position = pd_follows_anchors(matching, search->anchors, first, second)};
    if (!is_enough(matching, &signs, first, second)) {
        return 0;
    }
    /* Any two names share a few letters. */
    double names = signs.name_likeness >= MOST ? signs.name_likeness : 0;
    names += signs.common_words ? 1 + QUALIFIER_WEIGHT * (double)(signs.common_words - 1) : 0;
    return signs.callers.shared + signs.callees.shared + names + POSITION_WEIGHT * signs.same_position +
           COST_WEIGHT * signs.cost_likeness;
}

/* Returns the hot ones. */
static pd_ids find_free_functions(struct search *search, const struct pd_families *waiting, int side) {
    const struct pd_matching *matching = search->matching;
    size_t count = pd_matched_profile(matching, side)->functions.count;
    bool *is_free = search->is_free[side] = PD_NEW(bool, count);
    for (pd_function_id id = 0; id < count; id++) {
        is_free[id] = pd_is_unpaired(matching, side, id);
    }
    for (size_t i = 0; waiting && i < waiting->all.count; i++) {
        if (pd_family_is_open(matching, &waiting->all.items[i])) {
            PD_EACH (member, waiting->all.items[i].members[side]) {
                is_free[*member] = false;
            }
        }
    }
    pd_ids hot = {0};
    for (pd_function_id id = 0; id < count; id++) {
        if (is_free[id] && matching->shares[side][id] >= PD_HOT_SHARE) {
            PD_PUSH(hot, id);
        }
    }
    return hot;
}

size_t pd_pair_renamed(struct pd_matching *matching, const struct pd_families *waiting, const pd_anchors *anchors,
                       enum pd_strictness strictness) {
    struct search search = {matching, anchors};
    pd_ids hot[] = {find_free_functions(&search, waiting, 0), find_free_functions(&search, waiting, 1)};
    size_t pairs = 0;
    if (hot[0].count && hot[1].count) {
        pd_find_neighbours(matching);
        for (search.words = 1; search.words <= MOST_WORDS; search.words++) {
            search.families[search.words - 1] = pd_find_families(matching, key_of_ending, NULL, &search);
        }
        search.hot = pd_sort_by_cost(matching, &hot[1]);
        search.hot_count = hot[1].count;
        pairs = pd_pair_by_evidence(matching, (struct pd_pairing_rule){propose, score, &search, true}, strictness);
        for (size_t i = 0; i < MOST_WORDS; i++) {
            pd_families_release(&search.families[i]);
        }
        free(search.hot);
    }
    for (int side = 0; side < 2; side++) {
        PD_RELEASE(hot[side]);
        free(search.is_free[side]);
    }
    return pairs;
}
