/* A removed and an added function are one if they have the same callers and cost about the same.
 * Callers may have been renamed too, so pairs are found from the top down, in rounds. */
#include "compare/moves.h"
#include "query/ranking.h"

enum { MOST_CANDIDATES = 1000, MOST_ROUNDS = 256 };
static const double LEAST_SHARED_CALLERS = 0.7;

struct candidate_pair {
    pd_id rows[2]; /* removed, added */
    double distance;
};

typedef PD_ARRAY(struct candidate_pair) candidate_pairs;

struct search {
    const struct pd_tests *tests;
    const struct pd_row_edges *edges;
    struct pd_moves *moves;
    pd_ids candidates[2]; /* rows that are on this side only */
    pd_id *partners;      /* by row */
    double *marks;        /* by row, for the removed function at hand: the share of its cost from that caller */
    pd_id *called_by;     /* by row: the last removed function that was seen to call it */
    bool is_flat;
};

static const struct pd_row_edge *edge_at(const struct search *search, pd_id id) {
    return &search->edges->all.items[id];
}

static struct pd_cost cost_of(const struct search *search, pd_id row, int side) {
    struct pd_cost cost = search->tests->figures[row].sides[side];
    cost.total = isnan(cost.total) ? cost.self : cost.total;
    return cost;
}

static void find_candidates(struct search *search, int side) {
    const struct pd_study *study = search->tests->selection.study;
    PD_ARRAY(struct pd_weight) found = {0};
    for (pd_id row = 0; row < study->rows.count; row++) {
        const struct pd_test *tests = search->tests->rows[row];
        if (study->rows.items[row].functions[!side] == PD_NONE &&
            (tests[PD_SELF].is_tested || tests[PD_TOTAL].is_tested)) {
            PD_PUSH(found, (struct pd_weight){row, tests[PD_SELF].is_tested, fabs(cost_of(search, row, side).total)});
        }
    }
    pd_weights_sort(study, found.items, found.count);
    for (size_t i = 0; i < found.count && i < MOST_CANDIDATES; i++) {
        PD_PUSH(search->candidates[side], found.items[i].row);
    }
    PD_RELEASE(found);
}

/* A base's row as the head calls it. */
static pd_id in_head(const struct search *search, pd_id row) {
    return search->partners[row] == PD_NONE ? row : search->partners[row];
}

/* Inside a cycle a call graph has no costs on edges, only calls. */
static double inflow(const struct pd_row_edge *edge, int side) {
    double weight = isnan(edge->entry[side]) ? edge->figures.sides[side].calls : edge->entry[side];
    return edge->caller == edge->callee || isnan(weight) ? 0 : fabs(weight);
}

static double all_inflow(const struct search *search, pd_id row, int side) {
    double sum = 0;
    PD_EACH_EDGE(id, search->edges->callers, row) {
        sum += inflow(edge_at(search, *id), side);
    }
    return sum;
}

static void mark_neighbours(struct search *search, pd_id removed, bool is_on) {
    double all = all_inflow(search, removed, PD_BASE);
    PD_EACH_EDGE(id, search->edges->callers, removed) {
        const struct pd_row_edge *edge = edge_at(search, *id);
        search->marks[in_head(search, edge->caller)] = is_on && all > 0 ? inflow(edge, PD_BASE) / all : 0;
    }
    PD_EACH_EDGE(id, search->edges->callees, removed) {
        search->called_by[edge_at(search, *id)->callee] = removed;
    }
}

static bool shares_callers(const struct search *search, pd_id removed, pd_id added) {
    const struct pd_study *study = search->tests->selection.study;
    struct pd_function_text old = pd_row_text(study, removed);
    struct pd_function_text new = pd_row_text(study, added);
    if (search->is_flat) {
        /* A flat list tells no callers. The same place is the next best sign. */
        return pd_text_equal(old.name, new.name) ||
               (old.file.size && pd_text_equal(pd_text_basename(old.file), pd_text_basename(new.file)));
    }
    double all = all_inflow(search, added, PD_HEAD);
    if (all == 0) {
        return all_inflow(search, removed, PD_BASE) == 0;
    }
    double shared = 0;
    PD_EACH_EDGE(id, search->edges->callers, added) {
        const struct pd_row_edge *edge = edge_at(search, *id);
        shared += fmin(search->marks[edge->caller], inflow(edge, PD_HEAD) / all);
    }
    return shared >= LEAST_SHARED_CALLERS;
}

/* The share of a function's total that goes to callees that both sides have: all, or those `caller` also calls. */
static double share_below(const struct search *search, pd_id row, int side, pd_id caller) {
    double sum = 0;
    PD_EACH_EDGE(id, search->edges->callees, row) {
        const struct pd_row_edge *edge = edge_at(search, *id);
        if (!pd_row_is_one_sided(search->tests->selection.study, edge->callee) &&
            (caller == PD_NONE || search->called_by[edge->callee] == caller)) {
            sum += isnan(edge->entry[side]) ? 0 : fabs(edge->entry[side]);
        }
    }
    return sum / fabs(cost_of(search, row, side).total);
}

/* Two functions that hand real work to quite different callees do different things. */
static bool does_other_work(const struct search *search, pd_id removed, pd_id added) {
    return share_below(search, removed, PD_BASE, PD_NONE) >= 0.1 &&
           share_below(search, added, PD_HEAD, PD_NONE) >= 0.1 && share_below(search, added, PD_HEAD, removed) == 0;
}

static double distance_between(const struct search *search, pd_id removed, pd_id added) {
    struct pd_cost old = cost_of(search, removed, PD_BASE);
    struct pd_cost new = cost_of(search, added, PD_HEAD);
    double self = fabs(pd_net_change(search->tests, old.self, new.self));
    double total = fabs(pd_net_change(search->tests, old.total, new.total));
    return ((isnan(self) ? 0 : self) + total) / (fabs(old.total) + fabs(new.total));
}

static int closest_first(const void *left, const void *right, void *study) {
    const struct candidate_pair *a = left;
    const struct candidate_pair *b = right;
    int order = PD_ORDER(a->distance, b->distance);
    order = order ? order : pd_row_compare(study, a->rows[0], b->rows[0]);
    return order ? order : pd_row_compare(study, a->rows[1], b->rows[1]);
}

static candidate_pairs find_pairs(struct search *search) {
    candidate_pairs pairs = {0};
    PD_EACH (removed, search->candidates[PD_BASE]) {
        if (search->partners[*removed] != PD_NONE) {
            continue;
        }
        mark_neighbours(search, *removed, true);
        PD_EACH (added, search->candidates[PD_HEAD]) {
            if (search->partners[*added] == PD_NONE && shares_callers(search, *removed, *added) &&
                !does_other_work(search, *removed, *added)) {
                PD_PUSH(pairs, (struct candidate_pair){{*removed, *added}, distance_between(search, *removed, *added)});
            }
        }
        mark_neighbours(search, *removed, false);
    }
    pd_sort(pairs.items, pairs.count, sizeof *pairs.items, closest_first, search->tests->selection.study);
    return pairs;
}

/* A wrapper has no self cost to go by, so its total decides. */
static bool is_level_pair(const struct search *search, const pd_id rows[2]) {
    bool has_self = search->tests->rows[rows[0]][PD_SELF].is_tested || search->tests->rows[rows[1]][PD_SELF].is_tested;
    return pd_sum_is_level(search->tests, has_self ? PD_SELF : PD_TOTAL, rows, 2);
}

static void record_rename(struct search *search, const pd_id rows[2]) {
    struct pd_move move = {PD_RENAMED};
    PD_PUSH(move.from, rows[0]);
    PD_PUSH(move.to, rows[1]);
    pd_add_move(search->moves, move);
}

static void record_replacement(struct search *search, const pd_id rows[2]) {
    double lost = -search->tests->rows[rows[0]][PD_SELF].estimate;
    /* One that costs much less is likelier to be unrelated, and answers for all of its cost. */
    double taken_over = lost < search->tests->rows[rows[1]][PD_SELF].estimate ? lost : 0;
    search->moves->rows[rows[1]] = (struct pd_attribution){PD_NONE, rows[0], true, taken_over};
}

/* Level pairs go first, so that a deleted function cannot take the partner of a renamed one. */
static bool pair_one_round(struct search *search) {
    candidate_pairs pairs = find_pairs(search);
    bool any = false;
    for (int needs_level = 1; needs_level >= 0 && !any; needs_level--) {
        PD_EACH (pair, pairs) {
            if (search->partners[pair->rows[0]] != PD_NONE || search->partners[pair->rows[1]] != PD_NONE ||
                (needs_level && !is_level_pair(search, pair->rows))) {
                continue;
            }
            search->partners[pair->rows[0]] = pair->rows[1];
            search->partners[pair->rows[1]] = pair->rows[0];
            any = true;
            if (needs_level) {
                record_rename(search, pair->rows);
            } else {
                record_replacement(search, pair->rows);
            }
        }
    }
    PD_RELEASE(pairs);
    return any;
}

static bool has_calls(const struct pd_profile *profile) {
    for (size_t stack = 1; stack < profile->stacks.nodes.count; stack++) {
        if (profile->stacks.nodes.items[stack].parent != PD_ROOT) {
            return true;
        }
    }
    return profile->edges.count > 0;
}

void pd_find_renames(const struct pd_tests *tests, const struct pd_row_edges *edges, struct pd_moves *moves) {
    const struct pd_study *study = tests->selection.study;
    size_t count = study->rows.count;
    struct search search = {
        tests, edges, moves, {{0}, {0}}, pd_ids_new(count), PD_NEW(double, count), pd_ids_new(count)};
    search.is_flat = !has_calls(study->sides[PD_BASE].sum) || !has_calls(study->sides[PD_HEAD].sum);
    find_candidates(&search, PD_BASE);
    find_candidates(&search, PD_HEAD);
    for (int round = 0; round < MOST_ROUNDS && pair_one_round(&search); round++) {
    }
    PD_RELEASE(search.candidates[PD_BASE]);
    PD_RELEASE(search.candidates[PD_HEAD]);
    free(search.partners);
    free(search.marks);
    free(search.called_by);
}
