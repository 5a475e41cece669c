/* Where in its source a row's cost lies. Edits move lines, so each side has its own list. */
#ifndef PD_LINES_H
#define PD_LINES_H

#include "query/figures.h"

struct pd_line_cost {
    pd_id row;
    uint32_t line;       /* 0 for the cost that the profile puts on no line */
    struct pd_text file; /* empty for the function's own */
    struct pd_cost cost; /* the total is with what the line calls, and counts recursion once */
};

struct pd_side_lines {
    PD_ARRAY(struct pd_line_cost) all; /* by row, file and line. Some cost nothing in this metric */
    pd_id *starts;                     /* those of row r are all[starts[r]] up to all[starts[r + 1]] */
    pd_id *of_frame;                   /* or PD_NONE */
};

/* The study keeps the result. */
const struct pd_side_lines *pd_side_lines(struct pd_selection selection, size_t side);
void pd_side_lines_free(struct pd_side_lines *lines);

/* Some of those lines. PD_EACH loops over them. */
struct pd_line_range {
    const struct pd_line_cost *items;
    size_t count;
};

struct pd_line_range pd_lines_of_row(struct pd_selection selection, size_t side, pd_id row);

/* Takes the lines of one file off the front of `rest`. */
struct pd_line_range pd_take_lines_of_file(struct pd_line_range *rest);

/* The costs of sets of lines, where a stack that passes a set twice counts once. `sets` is by line, and each is below
 * `count`. The caller frees the array. */
struct pd_cost *pd_costs_of_line_sets(struct pd_selection selection, size_t side, const pd_id *sets, size_t count);

/* The total, or where that is unknown the self cost. */
static inline double pd_fullest_cost(struct pd_cost cost) {
    return isnan(cost.total) ? cost.self : cost.total;
}

static inline bool pd_has_cost(struct pd_cost cost) {
    return fabs(cost.self) > 0 || fabs(cost.total) > 0;
}

#endif
