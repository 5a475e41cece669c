/* Divides the change of the followed cost among the commits of a range. It stops when each large part of the change is
 * traced to one commit, or cannot be divided further. It measures nothing itself, but asks a callback to compare two
 * commits. docs/bisect.md gives the method. */
#ifndef PD_BISECT_SEARCH_H
#define PD_BISECT_SEARCH_H

#include "bisect/pairs.h"

enum pd_purpose {
    PD_TO_HALVE,   /* the head is the middle of a part of the range */
    PD_TO_PROBE,   /* the two are the ends of a branch that was merged */
    PD_TO_RECHECK, /* they are the ends of a part that may hide change not found yet */
    PD_TO_CONFIRM, /* no commit that can be measured is left between them */
};

struct pd_question {
    const char *base;
    const char *head; /* descends from the base */
    enum pd_purpose purpose;
    size_t suspects; /* commits in the part that is being divided */
};

struct pd_answer {
    struct pd_test change; /* in the followed cost */
    bool is_confirmed;     /* repeated runs confirm that the cost rose */
    bool has_cause;        /* the comparison found a cause, or more runs would not help to find one */
};

struct pd_search_plan {
    const char *good;
    const char *bad;
    struct pd_test change; /* of the followed cost, from `good` to `bad` */
    const pd_skipped_commits *skipped;

    /* Compares two commits. It is called with `wants_more` false first, and then with true each time the search needs
     * more runs. `answer` is set only with PD_PAIR_READY. */
    enum pd_pair_status (*ask)(void *context, const struct pd_question *question, bool wants_more,
                               struct pd_answer *answer, struct pd_error *error);
    void *context;
};

/* Fills in the `outcome`, `steps` and `rest`. Release the steps even after a failure. */
PD_MUST_CHECK bool pd_find_steps(const struct pd_search_plan *plan, struct pd_bisection *bisection,
                                 struct pd_error *error);
void pd_bisection_steps_release(pd_bisection_steps *steps);

#endif
