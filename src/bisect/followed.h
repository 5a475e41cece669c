/* The regression that a bisection follows, as a cost that can be measured between any two commits. */
#ifndef PD_BISECT_FOLLOWED_H
#define PD_BISECT_FOLLOWED_H

#include "output/bisection.h"

/* A function in the comparison of the good and the bad commit. */
struct pd_known_function {
    bool is_kept; /* as in causes/sites.h; a function that is not kept is charged to its callers, at every commit */
    bool is_other_cause;
};

/* Zeroed, it holds nothing. A function's id is its row in the comparison of the good and the bad commit. */
struct pd_followed {
    char *name; /* NULL for the whole run */
    enum pd_followed_cost cost;
    struct pd_test change; /* from good to bad */
    pd_ids path;           /* the call path, which ends in the followed function */
    pd_id callee;          /* the callee through which its cost changed, or PD_NONE */
    PD_ARRAY(struct pd_known_function) functions;
    struct pd_table ids; /* from each name seen in any comparison so far to the function's id */
};

/* Picks the largest regression that fails the gate. With `rules.watched` (--function), it picks among the matching
 * functions, and the regression may be in their callees. Returns false if there is none. */
bool pd_choose_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                        const struct pd_gate *gate, struct pd_gate_rules rules, const struct pd_regex *own);

/* Tests the change of the followed cost in a comparison of any two commits. It also remembers the names that functions
 * have there, so that they are recognised after a rename. */
struct pd_test pd_test_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                                const struct pd_regex *own);

void pd_followed_release(struct pd_followed *followed);

#endif
