#include "compare/moves.h"

/* Of the cost that passed. Inlining saves the calls themselves, and noise may hide a little more. */
static const double LARGEST_SLIP = 0.25;
static const double LARGEST_NOISY_SLIP = 0.5;

bool pd_sum_is_level(const struct pd_comparison *comparison, enum pd_cost_part part, const pd_id *rows, size_t count) {
    double lost = 0;
    for (size_t i = 0; i < count; i++) {
        lost += fmax(0, -comparison->changes[rows[i]].findings[part].estimate);
    }
    struct pd_finding sum = pd_judge_rows(comparison, part, rows, count);
    if (sum.verdict != PD_NO_EVIDENCE && sum.estimate > 0) {
        return false;
    }
    bool may_be_noise = comparison->noise.can_confirm && fabs(sum.estimate) <= sum.margin;
    return fabs(sum.estimate) <= (may_be_noise ? LARGEST_NOISY_SLIP : LARGEST_SLIP) * lost;
}

void pd_record_move(struct pd_comparison *comparison, struct pd_move move) {
    const pd_ids lists[] = {move.from, move.to};
    for (size_t i = 0; i < PD_COUNT_OF(lists); i++) {
        PD_EACH (row, lists[i]) {
            comparison->changes[*row].move = (pd_id)comparison->moves.count;
            comparison->changes[*row].findings[PD_SELF].verdict = PD_MOVED;
        }
    }
    PD_PUSH(comparison->moves, move);
}

void pd_find_moves(struct pd_comparison *comparison) {
    /* Lines and threads do not call each other by name. */
    if (comparison->study->grouping != PD_BY_LINE && comparison->study->grouping != PD_BY_THREAD) {
        pd_find_renames(comparison);
        pd_find_inlining(comparison);
    }
}
