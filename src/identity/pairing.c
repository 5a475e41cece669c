#include "identity/pairing.h"

#include "identity/evidence.h"

enum { NEIGHBOURS_ASKED = 3, NEAREST_IN_COST = 8, MOST_ATTEMPTS = 12 };

/* A pair is a clear winner if its score is this far above that of every other pair with either of its functions. */
static const double CLEAR_LEAD = 0.25;

struct candidate {
    pd_function_id functions[2];
    float score;
};

struct search {
    struct pd_matching *matching;
    struct pd_pairing_rule rule;
    pd_ids waiting;   /* functions of side 0 whose evidence has changed */
    bool *is_waiting; /* by function of side 0, as is the next */
    uint8_t *attempts;
    float (*best[2])[2]; /* by side and function: its two highest scores in this round */
    PD_ARRAY(struct candidate) candidates;
    pd_ids proposed;
};

static bool is_heavier(const void *neighbour, const void *share) {
    return ((const struct pd_neighbour *)neighbour)->share > *(const float *)share;
}

void pd_propose_by_cost(const struct pd_matching *matching, const struct pd_neighbour *sorted, size_t count,
                        float share, pd_ids *candidates) {
    size_t heavier = pd_count_before(sorted, count, sizeof *sorted, is_heavier, &share);
    size_t start = heavier > NEAREST_IN_COST ? heavier - NEAREST_IN_COST : 0;
    for (size_t i = start; i < count && i < heavier + NEAREST_IN_COST; i++) {
        if (matching->partners[1][sorted[i].function] == PD_NONE) {
            PD_PUSH(*candidates, sorted[i].function);
        }
    }
}

static int costliest_first(const void *left, const void *right, void *matching) {
    const struct pd_neighbour *a = left;
    const struct pd_neighbour *b = right;
    int order = PD_ORDER(b->share, a->share);
    return order ? order
                 : pd_function_compare(pd_matched_text(matching, 1, a->function),
                                       pd_matched_text(matching, 1, b->function));
}

struct pd_neighbour *pd_sort_by_cost(const struct pd_matching *matching, const pd_ids *functions) {
    struct pd_neighbour *sorted = PD_NEW(struct pd_neighbour, functions->count);
    for (size_t i = 0; i < functions->count; i++) {
        sorted[i] = (struct pd_neighbour){functions->items[i], matching->shares[1][functions->items[i]]};
    }
    pd_sort(sorted, functions->count, sizeof *sorted, costliest_first, matching);
    return sorted;
}

static void propose_through_neighbours(const struct pd_matching *matching, pd_function_id first, pd_ids *proposed) {
    for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES; direction++) {
        struct pd_neighbour_list own = pd_neighbours_of(matching, 0, direction, first);
        for (size_t i = 0; i < own.count && i < NEIGHBOURS_ASKED; i++) {
            pd_function_id partner = matching->partners[0][own.items[i].function];
            if (partner != PD_NONE) {
                struct pd_neighbour_list others = pd_neighbours_of(matching, 1, !direction, partner);
                pd_propose_by_cost(matching, others.items, others.count, own.items[i].share, proposed);
            }
        }
    }
}

static int by_id(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(*(const pd_id *)left, *(const pd_id *)right);
}

static void score_candidates(struct search *search, pd_function_id first) {
    pd_ids *proposed = &search->proposed;
    proposed->count = 0;
    if (!pd_is_unpaired(search->matching, 0, first) || !search->rule.propose(search->rule.context, first, proposed)) {
        return;
    }
    propose_through_neighbours(search->matching, first, proposed);
    pd_sort(proposed->items, proposed->count, sizeof(pd_id), by_id, NULL);
    PD_EACH (second, *proposed) {
        if ((second != proposed->items && second[-1] == *second) || !pd_is_unpaired(search->matching, 1, *second)) {
            continue;
        }
        struct candidate candidate = {{first, *second},
                                      (float)search->rule.score(search->rule.context, first, *second)};
        if (candidate.score > 0) {
            PD_PUSH(search->candidates, candidate);
            for (int side = 0; side < 2; side++) {
                float *best = search->best[side][candidate.functions[side]];
                best[1] = fmaxf(best[1], fminf(best[0], candidate.score));
                best[0] = fmaxf(best[0], candidate.score);
            }
        }
    }
}

/* Ties go to the hotter functions. The order of the input never decides. */
static int best_first(const void *left, const void *right, void *context) {
    const struct pd_matching *matching = context;
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = PD_ORDER(b->score, a->score);
    order = order ? order : PD_ORDER(matching->shares[0][b->functions[0]], matching->shares[0][a->functions[0]]);
    for (int side = 0; side < 2 && !order; side++) {
        order = pd_function_compare(pd_matched_text(matching, side, a->functions[side]),
                                    pd_matched_text(matching, side, b->functions[side]));
    }
    return order;
}

static bool is_clear_winner(const struct search *search, const struct candidate *candidate) {
    for (int side = 0; side < 2; side++) {
        float rival = search->best[side][candidate->functions[side]][1];
        if (rival > 0 && candidate->score < rival + CLEAR_LEAD) {
            return false;
        }
    }
    return true;
}

static void retry(struct search *search, pd_function_id first) {
    if (search->matching->partners[0][first] == PD_NONE && !search->is_waiting[first] &&
        search->attempts[first] < MOST_ATTEMPTS) {
        search->is_waiting[first] = true;
        search->attempts[first]++;
        PD_PUSH(search->waiting, first);
    }
}

static void accept(struct search *search, const struct candidate *candidate) {
    pd_pair(search->matching, candidate->functions[0], candidate->functions[1]);
    search->matching->is_renamed[candidate->functions[1]] = search->rule.finds_renames;
    for (enum pd_direction direction = PD_CALLERS; direction <= PD_CALLEES; direction++) {
        struct pd_neighbour_list list = pd_neighbours_of(search->matching, 0, direction, candidate->functions[0]);
        for (size_t i = 0; i < list.count; i++) {
            retry(search, list.items[i].function);
        }
    }
}

static size_t run_round(struct search *search, enum pd_strictness strictness) {
    const struct pd_matching *matching = search->matching;
    search->candidates.count = 0;
    PD_EACH (first, search->waiting) {
        search->is_waiting[*first] = false;
        score_candidates(search, *first);
    }
    search->waiting.count = 0;
    pd_sort(search->candidates.items, search->candidates.count, sizeof(struct candidate), best_first, matching);
    size_t pairs = 0;
    PD_EACH (candidate, search->candidates) {
        if (pd_is_unpaired(matching, 0, candidate->functions[0]) &&
            pd_is_unpaired(matching, 1, candidate->functions[1]) &&
            (strictness == PD_ANY_WINNER || is_clear_winner(search, candidate))) {
            accept(search, candidate);
            pairs++;
        }
    }
    /* Candidates that lost may have fewer rivals now. */
    PD_EACH (candidate, search->candidates) {
        if (pairs) {
            retry(search, candidate->functions[0]);
        }
        memset(search->best[0][candidate->functions[0]], 0, sizeof *search->best[0]);
        memset(search->best[1][candidate->functions[1]], 0, sizeof *search->best[1]);
    }
    return pairs;
}

size_t pd_pair_by_evidence(struct pd_matching *matching, struct pd_pairing_rule rule, enum pd_strictness strictness) {
    size_t count = pd_matched_profile(matching, 0)->functions.count;
    struct search search = {matching, rule, .is_waiting = PD_NEW(bool, count), .attempts = PD_NEW(uint8_t, count)};
    for (int side = 0; side < 2; side++) {
        search.best[side] = pd_allocate(pd_matched_profile(matching, side)->functions.count, sizeof *search.best[side]);
    }
    for (pd_function_id first = 0; first < count; first++) {
        retry(&search, first);
    }
    size_t pairs = 0;
    while (search.waiting.count) {
        pairs += run_round(&search, strictness);
    }
    PD_RELEASE(search.waiting);
    PD_RELEASE(search.candidates);
    PD_RELEASE(search.proposed);
    free(search.is_waiting);
    free(search.attempts);
    free(search.best[0]);
    free(search.best[1]);
    return pairs;
}
