/* The regression that a bisection follows, as a cost that can be measured between any two commits. */
#ifndef PD_BISECT_FOLLOWED_H
#define PD_BISECT_FOLLOWED_H

#include "output/bisection.h"

/* A function of the comparison of good and bad. */
struct pd_known_function {
    bool is_kept; /* as in causes/sites.h. The cost of others falls to their callers, at whatever commit */
    bool is_other_cause;
};

/* Zeroed, it holds nothing. Its ids are the rows of the comparison of good and bad. */
struct pd_followed {
    char *name; /* NULL for the whole run */
    enum pd_followed_cost cost;
    struct pd_test change; /* from good to bad */
    pd_ids path;           /* ends in the function */
    pd_id callee;          /* through which it changed, or PD_NONE */
    PD_ARRAY(struct pd_known_function) functions;
    struct pd_table ids; /* by every name that a comparison has shown */
};

/* Picks the largest regression that the gate objects to. With watched rows, it may also be in what one of them calls.
 * False if there is none. */
bool pd_choose_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                        const struct pd_gate *gate, struct pd_gate_rules rules, const struct pd_regex *own);

/* The test of the followed cost in any comparison, from which it also learns the functions' other names. */
struct pd_test pd_test_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                                const struct pd_regex *own);

void pd_followed_release(struct pd_followed *followed);

#endif
