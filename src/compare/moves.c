/* Inlining makes a call vanish, and the callee's self cost turn up in its caller. Splitting a function out is the same
 * with the sides swapped. `side` is the one that has the call. */
#include "compare/moves.h"

/* How much the rows' sum may change, as a share of the cost that moved. Inlining saves the calls themselves, and noise
 * may add a little. */
static const double LARGEST_SLIP = 0.25;
static const double LARGEST_NOISY_SLIP = 0.5;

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
    return edge->caller != edge->callee && !edge->is_present[!search->side] &&
           search->moves->rows[edge->caller].move == PD_NONE &&
           !(fabs(edge->entry[search->side]) < least * search->tests->machine->unit_per_count);
}

static pd_string_id module_of(const struct search *search, pd_id row) {
    const struct pd_study *study = search->tests->selection.study;
    return study->sides[search->side].sum->functions.items[study->rows.items[row].functions[search->side]].module;
}

/* A callee must have lost cost. A caller must have gained some, or have been inlined into its own caller. Both must be
 * in one module: if a call into a library appears or vanishes, the work really changed. */
static bool can_take_part(const struct search *search, const struct pd_row_edge *edge) {
    pd_string_id modules[] = {module_of(search, edge->caller), module_of(search, edge->callee)};
    if (modules[0] && modules[1] && modules[0] != modules[1]) {
        return false;
    }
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

/* The callers cannot have gained more cost than went through the vanished calls. */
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

/* Inlining is meant to save cost, so the sum may fall by any amount. */
static bool has_paid_off(const struct search *search) {
    bool any_slower = false;
    double sum = 0;
    PD_EACH (row, search->group) {
        any_slower |= seems_slower(search, *row);
        sum += search->tests->rows[*row][PD_SELF].estimate;
    }
    return search->side == PD_BASE && any_slower && sum <= 0;
}

/* If the sum rose, the callers regressed, but only by that rise. */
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

/* Whether the rows' sum changed by little, next to the cost that passed between them. */
static bool sum_is_level(const struct pd_tests *tests, const pd_id *rows, size_t count) {
    double lost = 0;
    for (size_t i = 0; i < count; i++) {
        lost += fmax(0, -tests->rows[rows[i]][PD_SELF].estimate);
    }
    struct pd_test sum = pd_test_sum(tests, PD_SELF, rows, count);
    if (sum.verdict != PD_NO_EVIDENCE && sum.estimate > 0) {
        return false;
    }
    bool may_be_noise = tests->noise[PD_SELF].can_confirm && fabs(sum.estimate) <= sum.margin;
    return fabs(sum.estimate) <= (may_be_noise ? LARGEST_NOISY_SLIP : LARGEST_SLIP) * lost;
}

static void add_move(struct pd_moves *moves, struct pd_move move) {
    const pd_ids lists[] = {move.from, move.to};
    for (size_t i = 0; i < PD_COUNT_OF(lists); i++) {
        PD_EACH (row, lists[i]) {
            moves->rows[*row] = (struct pd_attribution){.move = (pd_id)moves->all.count, .source = PD_NONE};
        }
    }
    PD_PUSH(moves->all, move);
}

static void try_group(struct search *search, pd_id start, enum reach reach) {
    gather(search, start, reach);
    bool is_carried = calls_carry_the_cost(search);
    bool is_level = is_carried && sum_is_level(search->tests, search->group.items, search->group.count);
    if (!is_level && !(is_carried && has_paid_off(search))) {
        credit_callers(search);
        return;
    }
    struct pd_move move = {search->side == PD_BASE ? PD_INLINED : PD_SPLIT_OUT, .is_saving = !is_level};
    PD_EACH (row, search->group) {
        bool is_callee = surplus(search, *row) >= 0;
        pd_ids *list = is_callee == (search->side == PD_BASE) ? &move.from : &move.to;
        PD_PUSH(*list, *row);
    }
    add_move(search->moves, move);
}

/* Row ids follow the order of the input, so they must not decide between two explanations. */
static int largest_change_first(const void *left, const void *right, void *context) {
    const struct pd_tests *tests = context;
    pd_id a = *(const pd_id *)left;
    pd_id b = *(const pd_id *)right;
    int order =
        PD_ORDER(fabsf((float)tests->rows[b][PD_SELF].estimate), fabsf((float)tests->rows[a][PD_SELF].estimate));
    return order ? order : pd_row_compare(tests->selection.study, a, b);
}

static pd_ids tested_rows(const struct pd_tests *tests) {
    pd_ids rows = {0};
    for (pd_id row = 0; row < tests->selection.study->rows.count; row++) {
        if (tests->rows[row][PD_SELF].is_tested) {
            PD_PUSH(rows, row);
        }
    }
    pd_sort(rows.items, rows.count, sizeof(pd_id), largest_change_first, (void *)tests);
    return rows;
}

/* Tries whole groups of connected rows first. Where such a group is no move, a part of it may be: one caller with the
 * callees that it took in, or one callee with the callers that it went into. */
static void search_side(struct search search, const pd_ids *starts) {
    static const enum reach REACHES[] = {CALLERS | CALLEES, CALLEES, CALLERS};
    search.seen_in = PD_NEW(pd_id, search.tests->selection.study->rows.count);
    for (size_t i = 0; i < PD_COUNT_OF(REACHES); i++) {
        pd_id first_group = search.group_number + 1;
        PD_EACH (row, *starts) {
            bool can_start = REACHES[i] == CALLEES ? surplus(&search, *row) < 0 : surplus(&search, *row) > 0;
            if (can_start && search.moves->rows[*row].move == PD_NONE &&
                (i > 0 || search.seen_in[*row] < first_group)) {
                try_group(&search, *row, REACHES[i]);
            }
        }
    }
    free(search.seen_in);
    PD_RELEASE(search.group);
}

/* The edges around the rows that have a verdict, or that are on one side only and not small. */
static const struct pd_row_edges *notable_edges(const struct pd_tests *tests) {
    const struct pd_study *study = tests->selection.study;
    bool *notable = PD_NEW(bool, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            const struct pd_test *test = &tests->rows[row][scope];
            notable[row] |= test->verdict != PD_NO_EVIDENCE || (test->is_tested && pd_row_is_one_sided(study, row));
        }
    }
    const struct pd_row_edges *edges = pd_row_edges_around(tests->selection, notable);
    free(notable);
    return edges;
}

struct pd_moves pd_find_moves(const struct pd_tests *tests) {
    const struct pd_study *study = tests->selection.study;
    struct pd_moves moves = {.rows = PD_NEW(struct pd_attribution, study->rows.count)};
    for (size_t row = 0; row < study->rows.count; row++) {
        moves.rows[row].move = moves.rows[row].source = PD_NONE;
    }
    /* Lines and threads do not call each other by name. */
    if (study->query.grouping != PD_BY_LINE && !pd_query_groups_contexts(&study->query)) {
        const struct pd_row_edges *edges = notable_edges(tests);
        pd_ids starts = tested_rows(tests);
        search_side((struct search){tests, edges, &moves, PD_BASE}, &starts);
        search_side((struct search){tests, edges, &moves, PD_HEAD}, &starts);
        PD_RELEASE(starts);
    }
    return moves;
}

void pd_moves_release(struct pd_moves *moves) {
    PD_EACH (move, moves->all) {
        PD_RELEASE(move->from);
        PD_RELEASE(move->to);
    }
    PD_RELEASE(moves->all);
    free(moves->rows);
}
