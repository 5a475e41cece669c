#include "compare/moves.h"

/* Of the cost that passed. Inlining saves the calls themselves, and noise may hide a little more. */
static const double LARGEST_SLIP = 0.25;
static const double LARGEST_NOISY_SLIP = 0.5;

bool pd_sum_is_level(const struct pd_tests *tests, enum pd_scope scope, const pd_id *rows, size_t count) {
    double lost = 0;
    for (size_t i = 0; i < count; i++) {
        lost += fmax(0, -tests->rows[rows[i]][scope].estimate);
    }
    struct pd_test sum = pd_test_sum(tests, scope, rows, count);
    if (sum.verdict != PD_NO_EVIDENCE && sum.estimate > 0) {
        return false;
    }
    bool may_be_noise = tests->noise[scope].can_confirm && fabs(sum.estimate) <= sum.margin;
    return fabs(sum.estimate) <= (may_be_noise ? LARGEST_NOISY_SLIP : LARGEST_SLIP) * lost;
}

void pd_add_move(struct pd_moves *moves, struct pd_move move) {
    const pd_ids lists[] = {move.from, move.to};
    for (size_t i = 0; i < PD_COUNT_OF(lists); i++) {
        PD_EACH (row, lists[i]) {
            moves->rows[*row] = (struct pd_attribution){.move = (pd_id)moves->all.count, .source = PD_NONE};
        }
    }
    PD_PUSH(moves->all, move);
}

const struct pd_row_edges *pd_notable_edges(const struct pd_tests *tests) {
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
    if (study->query.grouping != PD_BY_LINE && study->query.grouping != PD_BY_THREAD) {
        const struct pd_row_edges *edges = pd_notable_edges(tests);
        pd_find_renames(tests, edges, &moves);
        pd_find_inlining(tests, edges, &moves);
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
