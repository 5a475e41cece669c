/* Finds self cost that only moved between rows, because a function was inlined into its caller or split out of it. The
 * signs are a call that only one side has, and rows whose summed cost stayed about the same. */
#ifndef PD_MOVES_H
#define PD_MOVES_H

#include "compare/tests.h"
#include "query/edges.h"

enum pd_move_kind { PD_INLINED, PD_SPLIT_OUT };

struct pd_move {
    enum pd_move_kind kind;
    pd_ids from; /* rows */
    pd_ids to;
    bool is_saving; /* `to` gained far less than `from` lost, so `from` did get cheaper */
};

/* Where a row's cost came from or went. */
struct pd_attribution {
    pd_id move;        /* an index into `all`, or PD_NONE */
    pd_id source;      /* if it rose by more than others lost to it: the largest of those; or PD_NONE */
    double taken_over; /* how much of the row's estimate is the source's cost */
};

struct pd_moves {
    PD_ARRAY(struct pd_move) all;
    struct pd_attribution *rows;
};

struct pd_moves pd_find_moves(const struct pd_tests *tests);
void pd_moves_release(struct pd_moves *moves);

#endif
