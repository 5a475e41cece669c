/* The part of a call graph that fits in a picture. */
#ifndef PD_OUTLINE_H
#define PD_OUTLINE_H

#include "compare/comparison.h"

/* An edge between two shown rows, which the picture draws as an arrow. */
struct pd_outline_edge {
    pd_id caller; /* rows */
    pd_id callee;
    const struct pd_row_edge *direct; /* NULL if it leads through rows that are left out */
};

struct pd_outline {
    pd_ids rows; /* the largest total first, so that a layout starts from the roots */
    PD_ARRAY(struct pd_outline_edge) arrows;
    size_t rows_left_out;
    size_t arrows_left_out; /* of those between shown rows */
};

struct pd_outline_plan {
    const struct pd_study *study;
    const struct pd_figures *figures; /* by row */
    const struct pd_row_edges *edges;
    const struct pd_comparison *comparison; /* NULL for one side */
    const bool *wanted;                     /* by row, or NULL for all; their callers and callees may be shown too */
    size_t limit;                           /* rows; SIZE_MAX also keeps every arrow */
    double least_share;                     /* a row under this share of the run is shown only if it has a verdict */
};

/* Takes the rows that have a verdict. Then it alternates between those with the largest self cost and the largest total
 * cost. With two sides, it goes by the changes of these costs. */
struct pd_outline pd_outline_find(struct pd_outline_plan plan);
void pd_outline_release(struct pd_outline *outline);

/* The callee's total cost through an edge, or the closest figure that the format has. */
double pd_row_edge_cost(const struct pd_row_edge *edge, size_t side);

#endif
