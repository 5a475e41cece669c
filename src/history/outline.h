/* What a history has to tell: which steps, drifts and series an audience gets. Every medium renders this value. */
#ifndef PD_HISTORY_OUTLINE_H
#define PD_HISTORY_OUTLINE_H

#include "compare/findings.h"
#include "history/history.h"

struct pd_listed_step {
    const struct pd_step *step;
    struct pd_findings findings;
};

typedef PD_ARRAY(struct pd_listed_step) pd_listed_steps;

struct pd_history_outline {
    const struct pd_history *history;
    pd_listed_steps steps; /* in order, as are the next */
    pd_listed_steps reverted;
    PD_ARRAY(const struct pd_drift *) drifts;
    PD_ARRAY(const struct pd_cost_series *) leading; /* those behind the largest changes, then the costliest */
    size_t left_out;                                 /* by the limit */
    const struct pd_findings *gate;                  /* of the newest version, or NULL */
};

struct pd_history_outline_plan {
    enum pd_audience audience;
    size_t limit;                  /* for each list, which keeps its largest entries; SIZE_MAX for all */
    const struct pd_regex *wanted; /* or NULL: only changes in these functions */
};

struct pd_history_outline pd_outline_history(const struct pd_history *history, struct pd_history_outline_plan plan);
void pd_history_outline_release(struct pd_history_outline *outline);

/* By its first name or its last. */
bool pd_series_matches(const struct pd_regex *regex, const struct pd_cost_series *series);

#endif
