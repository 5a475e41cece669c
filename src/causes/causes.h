/* The few places in the user's own code that explain a change. docs/causes.md gives the method. */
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
    double raw[2];    /* the cost of its stacks in a mean run */
    pd_ids path;      /* the own functions through which most of it came, outermost first, ending in `row` */
    pd_parts rows;    /* all in which that cost was spent */
    pd_parts places;  /* those to name in a summary: for a library, the functions that the user's code called */
    pd_id callee;     /* the one function through which it changed, or PD_NONE */
    double calls[2];  /* of the callee, or else of the first place; may be unknown */
    double beside;    /* for new code, how much of the change was not spent in or below it */
    double collector; /* how much of the change is garbage collection that was put down to it */
    pd_id allocator;  /* for garbage collection: the function that likely made the garbage, or PD_NONE */
    struct pd_cause_source source;
};

/* Its callee, or else its first place; or PD_NONE. */
static inline pd_id pd_leading_callee(const struct pd_cause *cause) {
    return cause->callee == PD_NONE && cause->places.count ? cause->places.items[0].row : cause->callee;
}

struct pd_causes {
    PD_ARRAY(struct pd_cause) all; /* regressions by size, then improvements, then suspects */
    bool *is_own;                  /* by row */
    bool has_no_own_code;          /* that is large enough for a test, so that all code was taken as own */
    double call_overhead;          /* what the calls of functions that were split out add, which is no cause */
    double largest_hidden;         /* the largest rise of one function that the data do not rule out */
};

struct pd_cause_plan {
    struct pd_selection selection; /* in the metric that is tested, which is also the unit of the results */
    const struct pd_noise *noise;  /* of the rows' self costs */
    struct pd_speed *speed;        /* as for pd_search */
    const struct pd_regex *own;    /* or NULL */

    /* NULL, or by row: other data show that its self cost changed, so that it needs only an interval without 0. */
    const bool *has_changed;
};

struct pd_causes pd_find_causes(struct pd_cause_plan plan);
void pd_causes_release(struct pd_causes *causes);
void pd_cause_release(struct pd_cause *cause);

/* How many of its rows or places are worth listing: those that each hold a twentieth of its change. */
size_t pd_count_leading_parts(const struct pd_cause *cause, const pd_parts *parts);

const char *pd_cause_kind_name(const struct pd_cause *cause);

#endif
