#include "identity/namesakes.h"

#include "identity/evidence.h"
#include "identity/unique_keys.h"

/* Agreeing callers and agreeing callees each weigh up to 1. */
enum sign { SAME_POSITION, SAME_NAME, SAME_SIGNATURE, SAME_ORDER, SIGN_COUNT };
static const double SIGN_WEIGHTS[SIGN_COUNT] = {0.6, 0.3, 0.3, 0.15};
static const double COST_WEIGHT = 0.2;

static const double MOST = 0.5;
static const double LEAST_COST_LIKENESS = 0.25; /* for a pair supported only by callers or by order */

struct search {
    struct pd_matching *matching;
    const struct pd_families *families;
    pd_place_check *places_agree;
    enum pd_strictness strictness;
    pd_function_id *signs[SIGN_COUNT]; /* by function of side 0: the partner that the sign suggests, or PD_NONE */
    struct pd_neighbour **by_cost;     /* by family: its members of side 1; NULL if none is unpaired */
};

/* Finds the members whose name (or signature or column) occurs exactly once on each side. */
static void find_unique_twins(struct search *search, const struct pd_family *family, enum sign sign) {
    struct pd_table holders[2] = {{0}, {0}};
    for (int side = 2; side-- > 0;) {
        PD_EACH (id, family->members[side]) {
            struct pd_function_text text = pd_matched_text(search->matching, side, *id);
            struct pd_key key = sign == SAME_NAME ? pd_key_of_text(text.name) : pd_key_of_number(text.variant, 0);
            if (sign != SAME_SIGNATURE || text.variant) {
                pd_unique_add(&holders[side], key, *id);
            }
        }
    }
    size_t cursor = 0;
    for (pd_id first, second; pd_unique_next_pair(holders, &cursor, &first, &second);) {
        search->signs[sign][first] = second;
    }
    pd_table_release(&holders[0]);
    pd_table_release(&holders[1]);
}

struct side_order {
    const struct pd_matching *matching;
    int side;
};

static int by_position(const void *left, const void *right, void *context) {
    const struct side_order *sorting = context;
    struct pd_function_text a = pd_matched_text(sorting->matching, sorting->side, *(const pd_id *)left);
    struct pd_function_text b = pd_matched_text(sorting->matching, sorting->side, *(const pd_id *)right);
    int order = PD_ORDER(pd_position_of(a), pd_position_of(b));
    return order ? order : pd_function_compare(a, b);
}

/* The order is evidence only if no member was added or missed by the sampling. */
static void find_same_order(struct search *search, const struct pd_family *family) {
    pd_ids open[2] = {{0}, {0}};
    for (int side = 0; side < 2; side++) {
        PD_EACH (id, family->members[side]) {
            if (pd_is_unpaired(search->matching, side, *id)) {
                PD_PUSH(open[side], *id);
            }
        }
        pd_sort(open[side].items, open[side].count, sizeof(pd_id), by_position,
                &(struct side_order){search->matching, side});
    }
    for (size_t i = 0; i < open[0].count && open[0].count == open[1].count; i++) {
        search->signs[SAME_ORDER][open[0].items[i]] = open[1].items[i];
    }
    PD_RELEASE(open[0]);
    PD_RELEASE(open[1]);
}

static bool is_hot(const struct pd_matching *matching, const struct pd_family *family) {
    double share = 0;
    for (int side = 0; side < 2; side++) {
        PD_EACH (id, family->members[side]) {
            share += matching->shares[side][*id];
        }
    }
    return share >= PD_HOT_SHARE;
}

static bool propose(void *context, pd_function_id first, pd_ids *candidates) {
    const struct search *search = context;
    pd_id family = search->families->of_function[0][first];
    if (family == PD_NONE || !search->by_cost[family]) {
        return false;
    }
    for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
        if (search->signs[sign][first] != PD_NONE) {
            PD_PUSH(*candidates, search->signs[sign][first]);
        }
    }
    pd_propose_by_cost(search->matching, search->by_cost[family], search->families->all.items[family].members[1].count,
                       search->matching->shares[0][first], candidates);
    return true;
}

static double score(void *context, pd_function_id first, pd_function_id second) {
    const struct search *search = context;
    const struct pd_matching *matching = search->matching;
    if (search->families->of_function[0][first] != search->families->of_function[1][second] ||
        (search->places_agree && !search->places_agree(matching, first, second))) {
        return 0;
    }
    struct pd_agreement callers = pd_compare_neighbours(matching, search->families, PD_CALLERS, first, second);
    struct pd_agreement callees = pd_compare_neighbours(matching, search->families, PD_CALLEES, first, second);
    /* Wait: its callers may still be paired as renames, and they are better evidence than its line. */
    bool has_callers = pd_neighbours_of(matching, 0, PD_CALLERS, first).count > 0;
    if (search->strictness == PD_ONLY_CLEAR_WINNERS && has_callers && callers.known < MOST && callees.shared < MOST) {
        return 0;
    }
    double likeness = pd_cost_likeness(matching, first, second);
    double sum = callers.shared + callees.shared + COST_WEIGHT * likeness;
    bool has[SIGN_COUNT];
    for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
        has[sign] = search->signs[sign][first] == second && (sign != SAME_ORDER || likeness >= LEAST_COST_LIKENESS);
        sum += has[sign] * SIGN_WEIGHTS[sign];
    }
    /* A generated name may belong to a different function in the later build. */
    bool is_unlike = pd_disagrees(callers) && likeness < LEAST_COST_LIKENESS;
    if (has[SAME_POSITION] || (has[SAME_NAME] && !is_unlike) || callees.shared >= MOST) {
        return sum;
    }
    /* A cold function stays unpaired if callers and cost are the only evidence. */
    bool is_alike = likeness >= LEAST_COST_LIKENESS && matching->shares[0][first] >= PD_HOT_SHARE &&
                    (callers.shared >= MOST || matching->is_flat) && !pd_disagrees(callees);
    return is_alike || ((has[SAME_ORDER] || has[SAME_SIGNATURE]) && !pd_disagrees(callers)) ? sum : 0;
}

size_t pd_pair_namesakes(struct pd_matching *matching, const struct pd_families *families, const pd_anchors *anchors,
                         pd_place_check *places_agree, enum pd_strictness strictness) {
    if (!families->all.count) {
        return 0;
    }
    struct search search = {matching, families, places_agree, strictness,
                            .by_cost = PD_NEW(struct pd_neighbour *, families->all.count)};
    for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
        search.signs[sign] = pd_ids_new(pd_matched_profile(matching, 0)->functions.count);
    }
    for (size_t i = 0; i < families->all.count; i++) {
        const struct pd_family *family = &families->all.items[i];
        if (!pd_family_is_open(matching, family)) {
            continue;
        }
        if (is_hot(matching, family)) {
            pd_find_neighbours(matching);
        }
        pd_follow_shifts(matching, anchors, family, search.signs[SAME_POSITION]);
        find_unique_twins(&search, family, SAME_NAME);
        find_unique_twins(&search, family, SAME_SIGNATURE);
        find_same_order(&search, family);
        search.by_cost[i] = pd_sort_by_cost(matching, &family->members[1]);
    }
    size_t pairs = pd_pair_by_evidence(matching, (struct pd_pairing_rule){propose, score, &search}, strictness);
    for (size_t i = 0; i < families->all.count; i++) {
        free(search.by_cost[i]);
    }
    for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
        free(search.signs[sign]);
    }
    free(search.by_cost);
    return pairs;
}
