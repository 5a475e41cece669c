/* Where a row's change comes from: through which callers, and whether by more calls or by costlier ones. */
#ifndef PD_EXPLANATION_H
#define PD_EXPLANATION_H

#include "compare/comparison.h"

struct pd_caller_change {
    pd_id row;
    double delta; /* of the callee's total, as it entered from here */
};

struct pd_path {
    /* The direct callers through which anything changed, largest first in the direction of the row's own change. */
    PD_ARRAY(struct pd_caller_change) callers;
    bool is_spread; /* those account for the change that needs explaining */

    /* The longest chain of callers that holds more than half of the change: outermost first, the function last. */
    pd_ids rows;
    double share;
    bool is_cut; /* it goes on beyond PD_LONGEST_PATH */
};

enum { PD_LONGEST_PATH = 200, PD_MOST_PATHS = 1000 };

/* By row. All of `rows` get their callers, and the first PD_MOST_PATHS their chains. */
struct pd_path *pd_find_paths(const struct pd_comparison *comparison, const pd_id *rows, size_t count);
void pd_paths_free(const struct pd_comparison *comparison, struct pd_path *paths);

struct pd_cause {
    bool by_calls; /* more of them, or for a fall fewer */
    bool by_cost;  /* per call */
    bool is_rise;
    double per_call[2];
};

/* Neither is set where calls are unknown or nothing changed. */
struct pd_cause pd_find_cause(const struct pd_comparison *comparison, pd_id row, enum pd_cost_part part);

#endif
