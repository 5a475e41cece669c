/* Where a row's change comes from: through which callers, and whether by more calls or by costlier ones. */
#ifndef PD_EXPLANATION_H
#define PD_EXPLANATION_H

#include "compare/comparison.h"

struct pd_caller_change {
    pd_id row;
    double delta; /* of the callee's total, as it entered from here */
};

/* Neither is set where calls are unknown or nothing changed. */
struct pd_call_change {
    bool by_calls; /* more of them, or for a fall fewer */
    bool by_cost;  /* per call */
    bool is_rise;
    double per_call[2];
};

struct pd_explanation {
    bool is_given;

    /* The direct callers through which anything changed, largest first in the direction of the row's own change. */
    PD_ARRAY(struct pd_caller_change) callers;
    bool is_spread; /* those account for the change that needs explaining */

    /* The longest chain of callers that holds more than half of the change: outermost first, the function last. */
    pd_ids rows;
    double share;
    bool is_cut; /* it goes on beyond PD_LONGEST_PATH */

    struct pd_call_change calls[2]; /* by scope */
};

enum { PD_LONGEST_PATH = 200, PD_MOST_PATHS = 1000 };

/* By row, given for `rows`. Only the first PD_MOST_PATHS of them get their chains. */
struct pd_explanation *pd_explain(const struct pd_comparison *comparison, const pd_id *rows, size_t count);
void pd_explanations_free(const struct pd_comparison *comparison, struct pd_explanation *explanations);

#endif
