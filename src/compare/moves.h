/* Cost that only moved: a renamed function, or one inlined into or split out of its caller.
 * The signs are the same callers and a sum that stayed level. */
#ifndef PD_MOVES_H
#define PD_MOVES_H

#include "compare/comparison.h"

/* Fills in `moves`, and replaces the verdicts of their rows. */
void pd_find_moves(struct pd_comparison *comparison);

/* The steps, which share what follows. */
void pd_find_renames(struct pd_comparison *comparison);
void pd_find_inlining(struct pd_comparison *comparison);

/* Whether the rows' sum changed by little, next to the cost that passed between them. */
bool pd_sum_is_level(const struct pd_comparison *comparison, enum pd_cost_part part, const pd_id *rows, size_t count);

/* Takes over the move's lists. */
void pd_record_move(struct pd_comparison *comparison, struct pd_move move);

#endif
