/* Where in its source a row's cost lies. Edits move lines, so each side has its own list. */
#ifndef PD_LINES_H
#define PD_LINES_H

#include "query/figures.h"

struct pd_line_cost {
    pd_id row;
    struct pd_text file; /* empty for the function's own */
    uint32_t line;
    double self;
    double total; /* with what the line calls, recursion counted once; unknown in a call graph */
};

typedef PD_ARRAY(struct pd_line_cost) pd_line_costs;

/* The lines that cost anything, by row, file and line. The caller releases them. */
pd_line_costs pd_find_line_costs(struct pd_selection selection, size_t side);

#endif
