/* Finds the few functions in the user's own code that explain a change. docs/causes.md gives the method.
 *
 * The headers of this folder build on each other in this order, and each defines its own terms: sites.h, charged.h,
 * sets.h, groups.h. */
#ifndef PD_CAUSES_H
#define PD_CAUSES_H

#include "causes/parts.h"
#include "causes/source.h"

/* Where most of a cause's change was spent. */
enum pd_cause_kind {
    PD_CAUSE_OWN_CODE,
    PD_CAUSE_CALLEES,
    PD_CAUSE_CALL_COUNT, /* it calls a function more or less often */
    PD_CAUSE_LIBRARY,
    PD_CAUSE_NEW_CODE,
    PD_CAUSE_REMOVED_CODE,
    PD_CAUSE_COLLECTOR,
    PD_CAUSE_UNKNOWN_CALLER, /* in a library, on stacks without any of the user's frames */
};

struct pd_cause {
    pd_id row;
    enum pd_cause_kind kind;
    struct pd_test test;
    double raw[2];    /* the cost of its stacks on each side, as a mean over the runs */
    pd_ids path;      /* the own functions that most of the change came through, from outermost to `row` */
    pd_parts rows;    /* the change, split by the function whose self cost it is */
    pd_parts places;  /* the functions to name in a summary. For a library, those that the user's code called */
    pd_id callee;     /* the one callee whose calls hold the change, or PD_NONE */
    double calls[2];  /* how often it calls pd_leading_callee on each side, or PD_UNKNOWN */
    double beside;    /* for new code: the part of the change that is outside it and its callees */
    double collector; /* the part of the change that is garbage collection attributed to this cause */
    pd_id allocator;  /* for garbage collection: the function that likely made the garbage, or PD_NONE */
    struct pd_cause_source source;
};

/* The cause's `callee`, or else the first of its `places`, or else PD_NONE. */
static inline pd_id pd_leading_callee(const struct pd_cause *cause) {
    return cause->callee == PD_NONE && cause->places.count ? cause->places.items[0].row : cause->callee;
}

struct pd_causes {
    PD_ARRAY(struct pd_cause) all; /* regressions by size, then improvements, then suspects */
    bool *is_own;                  /* by row */
    bool has_no_own_code;          /* no own function is large enough to test, so all code counts as own */
    double call_overhead;          /* the cost of calling functions that were split out. It is not a cause */
    double largest_hidden;         /* the largest rise of one function that the data do not rule out */
};

struct pd_cause_plan {
    struct pd_selection selection; /* selects the metric that is tested. The results are in its unit */
    const struct pd_noise *noise;  /* of the rows' self costs */
    struct pd_speed *speed;        /* see pd_search */
    const struct pd_regex *own;    /* the pattern of --own, or NULL */

    /* NULL, or by row: whether other data already show that its self cost changed. Such a row gets a verdict as soon as
     * its confidence interval excludes 0. */
    const bool *has_changed;
};

struct pd_causes pd_find_causes(struct pd_cause_plan plan);
void pd_causes_release(struct pd_causes *causes);
void pd_cause_release(struct pd_cause *cause);

/* How many of the cause's `rows` or `places` are worth listing: the first, and any other that holds at least 5% of the
 * change. */
size_t pd_count_leading_parts(const struct pd_cause *cause, const pd_parts *parts);

const char *pd_cause_kind_name(const struct pd_cause *cause);

#endif
