/* The edges between a study's rows: who calls whom, and at what cost. */
#ifndef PD_EDGES_H
#define PD_EDGES_H

#include "query/figures.h"

/* The callee's figures when called from one caller. */
struct pd_row_edge {
    pd_id caller; /* rows */
    pd_id callee;
    struct pd_figures figures;
    double entry[2]; /* by side: the part of the callee's total that came through this caller */
    bool is_present[2];
};

/* Lists of edges by row: those of row r are ids[starts[r]] up to ids[starts[r + 1]]. */
struct pd_edge_lists {
    pd_id *starts;
    pd_id *ids;
};

struct pd_row_edges {
    PD_ARRAY(struct pd_row_edge) all;
    struct pd_edge_lists callers;
    struct pd_edge_lists callees;
};

/* Loops with `id` pointing at each edge's id in one row's list. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define PD_EACH_EDGE(id, lists, row)                                                                                   \
    for (const pd_id *id = (lists).ids + (lists).starts[row]; id != (lists).ids + (lists).starts[(row) + 1]; id++)
// NOLINTEND(bugprone-macro-parentheses)

const struct pd_row_edges *pd_row_edges(struct pd_selection selection);

/* A much quicker pd_row_edges. The result has at least the edges from or to the rows that are set in `rows`. For a
 * profile of stacks, the edges may lack `figures`. It is valid until the next call for this selection. */
const struct pd_row_edges *pd_row_edges_around(struct pd_selection selection, const bool *rows);

/* Replaces the content of `ids` with a row's edges to its callers or callees, largest first. */
void pd_sort_edges(const struct pd_study *study, const struct pd_row_edges *edges, pd_id row, bool to_callers,
                   pd_ids *ids);

void pd_row_edges_free(struct pd_row_edges *edges);

#endif
