/* A row's cost on each line of source. Edits move lines, so each side has its own list. */
#ifndef PD_LINES_H
#define PD_LINES_H

#include "query/figures.h"

struct pd_line_cost {
    pd_id row;
    uint32_t line;       /* 0 for the cost that the profile puts on no line */
    struct pd_text file; /* empty for the function's own */
    struct pd_cost cost; /* the total includes callees, and counts recursion once */
};

struct pd_side_lines {
    PD_ARRAY(struct pd_line_cost) all; /* by row, file and line. Some cost nothing in this metric */
    pd_id *starts;                     /* those of row r are all[starts[r]] up to all[starts[r + 1]] */
    pd_id *of_frame;                   /* or PD_NONE */
};

/* The study caches the result. */
const struct pd_side_lines *pd_side_lines(struct pd_selection selection, size_t side);
void pd_side_lines_free(struct pd_side_lines *lines);

/* Consecutive lines of a pd_side_lines. PD_EACH loops over them. */
struct pd_line_range {
    const struct pd_line_cost *items;
    size_t count;
};

struct pd_line_range pd_lines_of_row(struct pd_selection selection, size_t side, pd_id row);

/* Takes the lines of one file off the front of `rest`. */
struct pd_line_range pd_take_lines_of_file(struct pd_line_range *rest);

/* The cost of each of `count` sets of lines. `sets` gives the set of each line. A stack that passes through a set twice
 * counts once. The caller frees the array. */
struct pd_cost *pd_costs_of_line_sets(struct pd_selection selection, size_t side, const pd_id *sets, size_t count);

/* The total, or where that is unknown the self cost. */
static inline double pd_fullest_cost(struct pd_cost cost) {
    return isnan(cost.total) ? cost.self : cost.total;
}

static inline bool pd_has_cost(struct pd_cost cost) {
    return fabs(cost.self) > 0 || fabs(cost.total) > 0;
}

#endif
