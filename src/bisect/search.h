/* Divides the change of the followed cost among the commits of a range, until each large part lies in one commit or
 * cannot be divided further. docs/bisect.md gives the method. It measures nothing itself. */
#ifndef PD_BISECT_SEARCH_H
#define PD_BISECT_SEARCH_H

#include "bisect/pairs.h"

enum pd_purpose {
    PD_TO_HALVE,   /* the head is the middle of a part of the range */
    PD_TO_PROBE,   /* the two are the ends of a branch that was merged */
    PD_TO_RECHECK, /* they are the ends of a part that may hold what is missing */
    PD_TO_CONFIRM, /* nothing that can be measured lies between them */
};

struct pd_question {
    const char *base;
    const char *head; /* descends from the base */
    enum pd_purpose purpose;
    size_t suspects; /* commits in the part that is being divided */
};

struct pd_answer {
    struct pd_test change; /* in the followed cost */
    bool is_confirmed;     /* as a rise, by repeated runs */
    bool has_cause;        /* the comparison names one, or more runs would not make it */
};

struct pd_search_plan {
    const char *good;
    const char *bad;
    struct pd_test change; /* between those */
    const pd_skipped_commits *skipped;

    /* Called with `wants_more` false, then with true for each look at more runs. Only PD_PAIR_READY sets the answer. */
    enum pd_pair_status (*ask)(void *context, const struct pd_question *question, bool wants_more,
                               struct pd_answer *answer, struct pd_error *error);
    void *context;
};

/* Fills in the `outcome`, `steps` and `rest`. Release the steps even after a failure. */
PD_MUST_CHECK bool pd_find_steps(const struct pd_search_plan *plan, struct pd_bisection *bisection,
                                 struct pd_error *error);
void pd_bisection_steps_release(pd_bisection_steps *steps);

#endif
