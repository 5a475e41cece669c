/* The second result of a comparison: cost that only moved, with a renamed function, or one inlined into or split out of
 * its caller. The signs are the same callers and a sum that stayed level. */
#ifndef PD_MOVES_H
#define PD_MOVES_H

#include "compare/tests.h"
#include "query/edges.h"

enum pd_move_kind { PD_RENAMED, PD_INLINED, PD_SPLIT_OUT };

struct pd_move {
    enum pd_move_kind kind;
    pd_ids from; /* rows */
    pd_ids to;
};

/* Where a row's cost came from or went. */
struct pd_attribution {
    pd_id move;        /* an index into `all`, or PD_NONE */
    pd_id source;      /* for a row that rose by more than another lost: that row, or the largest; or PD_NONE */
    bool replaces;     /* the source was removed, and this added row has its callers */
    double taken_over; /* how much of the row's estimate is the source's cost */
};

struct pd_moves {
    PD_ARRAY(struct pd_move) all;
    struct pd_attribution *rows;
};

/* The edges around the rows that have a verdict, or that are on one side only and not small. */
const struct pd_row_edges *pd_notable_edges(const struct pd_tests *tests);

struct pd_moves pd_find_moves(const struct pd_tests *tests);
void pd_moves_release(struct pd_moves *moves);

/* The steps of pd_find_moves, which share what follows. */
void pd_find_renames(const struct pd_tests *tests, const struct pd_row_edges *edges, struct pd_moves *moves);
void pd_find_inlining(const struct pd_tests *tests, const struct pd_row_edges *edges, struct pd_moves *moves);

/* Whether the rows' sum changed by little, next to the cost that passed between them. */
bool pd_sum_is_level(const struct pd_tests *tests, enum pd_scope scope, const pd_id *rows, size_t count);

/* Takes over the move's lists. */
void pd_add_move(struct pd_moves *moves, struct pd_move move);

#endif
