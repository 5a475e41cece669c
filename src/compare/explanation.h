/* Where a row's change comes from: through which callers, and whether by more calls or by costlier ones. */
#ifndef PD_EXPLANATION_H
#define PD_EXPLANATION_H

#include "compare/comparison.h"

struct pd_caller_change {
    pd_id row;
    double delta; /* the change in the callee's total cost under this caller */
};

/* Whether the number of calls changed, or the cost of each. Neither flag is set if calls are unknown or nothing
 * changed. */
struct pd_call_change {
    bool by_calls; /* more calls in a rise, or fewer in a fall */
    bool by_cost;  /* costlier calls in a rise, or cheaper ones in a fall */
    bool is_rise;
    double per_call[2];
};

struct pd_explanation {
    bool is_given;

    /* The direct callers through which anything changed, largest first in the direction of the row's own change. */
    PD_ARRAY(struct pd_caller_change) callers;
    bool is_spread; /* `callers` together account for the change */

    /* The longest chain of callers that holds more than half of the change: outermost first, the function last. */
    pd_ids rows;
    double share;
    bool is_cut; /* it goes on beyond PD_LONGEST_PATH */

    struct pd_call_change calls[2]; /* by scope */
};

enum { PD_LONGEST_PATH = 200, PD_MOST_PATHS = 1000 };

/* Returns an array with an item for each row of the study. Only the items for `rows` are filled in, and only the first
 * PD_MOST_PATHS of those get a chain of callers. */
struct pd_explanation *pd_explain(const struct pd_comparison *comparison, const pd_id *rows, size_t count);
void pd_explanations_free(const struct pd_comparison *comparison, struct pd_explanation *explanations);

#endif
