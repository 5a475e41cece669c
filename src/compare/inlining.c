/* Inlining makes a call vanish, and the callee's self cost turn up in its caller. Splitting a function out is the same
 * with the sides swapped. `side` is the one that has the call. */
#include "compare/moves.h"

struct search {
    const struct pd_tests *tests;
    const struct pd_row_edges *edges;
    struct pd_moves *moves;
    int side;
    pd_id *seen_in; /* by row: the last group that took it */
    pd_id group_number;
    pd_ids group;
};

enum reach { CALLERS = 1, CALLEES = 2 };

/* Positive for a row that holds more self cost on the side that has the call. */
static double surplus(const struct search *search, pd_id row) {
    double estimate = search->tests->rows[row][PD_SELF].estimate;
    return search->side == PD_BASE ? -estimate : estimate;
}

static bool is_on_other_side(const struct search *search, pd_id row) {
    return search->tests->selection.study->rows.items[row].functions[!search->side] != PD_NONE;
}

static bool is_free(const struct search *search, pd_id row) {
    return search->moves->rows[row].move == PD_NONE && search->seen_in[row] != search->group_number;
}

/* A call that only this side has, and not merely because the other never sampled it. */
static bool is_telling(const struct search *search, const struct pd_row_edge *edge) {
    const struct pd_noise *noise = &search->tests->noise[PD_SELF];
    double least = noise->parameters->is_exact ? 0
                                               : fmax(noise->parameters->least_share / 2 * noise->base_total,
                                                      noise->parameters->least_samples * noise->sample_cost /
                                                          (double)noise->sides[search->side].run_count);
    /* The call of a renamed caller also seems to vanish. */
    return edge->caller != edge->callee && !edge->is_present[!search->side] &&
           search->moves->rows[edge->caller].move == PD_NONE &&
           !(fabs(edge->entry[search->side]) < least * search->tests->machine->unit_per_count);
}

/* A callee must have lost cost. A caller must have gained some, or have vanished into its own caller. */
static bool can_take_part(const struct search *search, const struct pd_row_edge *edge) {
    bool callee_gave = surplus(search, edge->callee) > 0 || !is_on_other_side(search, edge->callee);
    return callee_gave && (surplus(search, edge->caller) < 0 || !is_on_other_side(search, edge->caller));
}

static void take(struct search *search, pd_id row) {
    search->seen_in[row] = search->group_number;
    PD_PUSH(search->group, row);
}

static void gather(struct search *search, pd_id start, enum reach reach) {
    const struct pd_row_edges *edges = search->edges;
    search->group_number++;
    search->group.count = 0;
    take(search, start);
    for (size_t i = 0; i < search->group.count; i++) {
        for (enum reach way = CALLERS; way <= CALLEES; way++) {
            PD_EACH_EDGE(id, way == CALLERS ? edges->callers : edges->callees, search->group.items[i]) {
                const struct pd_row_edge *edge = &edges->all.items[*id];
                pd_id other = way == CALLERS ? edge->caller : edge->callee;
                if ((reach & way) && is_free(search, other) && is_telling(search, edge) &&
                    can_take_part(search, edge)) {
                    take(search, other);
                }
            }
        }
    }
}

/* The cost that went through the row's vanished calls within the group. */
static double carried_by(const struct search *search, pd_id row) {
    const struct pd_row_edges *edges = search->edges;
    double carried = 0;
    PD_EACH_EDGE(id, edges->callees, row) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        if (search->seen_in[edge->callee] == search->group_number && is_telling(search, edge)) {
            carried += fabs(edge->entry[search->side]);
        }
    }
    return carried;
}

/* The callers cannot have taken in more than went through the calls. */
static bool calls_carry_the_cost(const struct search *search) {
    bool any_taker = false;
    PD_EACH (row, search->group) {
        const struct pd_test *self = &search->tests->rows[*row][PD_SELF];
        if (-surplus(search, *row) > 1.25 * carried_by(search, *row) + self->margin) {
            return false;
        }
        any_taker |= surplus(search, *row) < 0;
    }
    return any_taker;
}

static bool seems_slower(const struct search *search, pd_id row) {
    const struct pd_test *self = &search->tests->rows[row][PD_SELF];
    return self->verdict != PD_NO_EVIDENCE && self->estimate > 0;
}

/* Inlining is done for the sake of a saving, which may be of any size. */
static bool has_paid_off(const struct search *search) {
    bool any_slower = false;
    double sum = 0;
    PD_EACH (row, search->group) {
        any_slower |= seems_slower(search, *row);
        sum += search->tests->rows[*row][PD_SELF].estimate;
    }
    return search->side == PD_BASE && any_slower && sum <= 0;
}

/* Where the sum rose, the callers regressed, but by no more than that. */
static void credit_callers(struct search *search) {
    double given = 0;
    double taken = 0;
    pd_id largest = search->group.items[0];
    PD_EACH (row, search->group) {
        given += fmax(0, surplus(search, *row));
        taken += fmax(0, -surplus(search, *row));
        largest = surplus(search, *row) > surplus(search, largest) ? *row : largest;
    }
    PD_EACH (row, search->group) {
        struct pd_attribution *attribution = &search->moves->rows[*row];
        if (search->side == PD_BASE && given > 0 && given < taken && seems_slower(search, *row) &&
            attribution->source == PD_NONE) {
            attribution->source = largest;
            attribution->taken_over = fmin(carried_by(search, *row), -surplus(search, *row) * given / taken);
        }
    }
}

static void try_group(struct search *search, pd_id start, enum reach reach) {
    gather(search, start, reach);
    if (!calls_carry_the_cost(search) ||
        (!has_paid_off(search) && !pd_sum_is_level(search->tests, PD_SELF, search->group.items, search->group.count))) {
        credit_callers(search);
        return;
    }
    struct pd_move move = {search->side == PD_BASE ? PD_INLINED : PD_SPLIT_OUT};
    PD_EACH (row, search->group) {
        bool is_callee = surplus(search, *row) >= 0;
        pd_ids *list = is_callee == (search->side == PD_BASE) ? &move.from : &move.to;
        PD_PUSH(*list, *row);
    }
    pd_add_move(search->moves, move);
}

/* Tries whole groups of connected rows first. Where such a group is no move, a part of it may be: one caller with the
 * callees that it took in, or one callee with the callers that it went into. */
static void search_side(struct search search) {
    static const enum reach REACHES[] = {CALLERS | CALLEES, CALLEES, CALLERS};
    size_t count = search.tests->selection.study->rows.count;
    search.seen_in = PD_NEW(pd_id, count);
    for (size_t i = 0; i < PD_COUNT_OF(REACHES); i++) {
        pd_id first_group = search.group_number + 1;
        for (pd_id row = 0; row < count; row++) {
            bool can_start = REACHES[i] == CALLEES ? surplus(&search, row) < 0 : surplus(&search, row) > 0;
            if (can_start && search.moves->rows[row].move == PD_NONE && search.tests->rows[row][PD_SELF].is_tested &&
                (i > 0 || search.seen_in[row] < first_group)) {
                try_group(&search, row, REACHES[i]);
            }
        }
    }
    free(search.seen_in);
    PD_RELEASE(search.group);
}

void pd_find_inlining(const struct pd_tests *tests, const struct pd_row_edges *edges, struct pd_moves *moves) {
    search_side((struct search){tests, edges, moves, PD_BASE});
    search_side((struct search){tests, edges, moves, PD_HEAD});
}
