/* Selects the steps, drifts and series of a history to show to an audience. Every output format renders this
 * outline. */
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
    pd_listed_steps steps; /* in order of version, as is `reverted` */
    pd_listed_steps reverted;
    PD_ARRAY(const struct pd_drift *) drifts;
    PD_ARRAY(const struct pd_cost_series *) leading; /* those behind the largest changes, then the costliest */
    size_t left_out;                                 /* entries that the limit cut off */
    const struct pd_findings *gate;                  /* of the newest version, or NULL */
};

struct pd_history_outline_plan {
    enum pd_audience audience;
    size_t limit;                  /* each list keeps this many of its largest entries; SIZE_MAX for all */
    const struct pd_regex *wanted; /* if not NULL, list only changes in matching functions */
};

struct pd_history_outline pd_outline_history(const struct pd_history *history, struct pd_history_outline_plan plan);
void pd_history_outline_release(struct pd_history_outline *outline);

/* Matches the function's name in the first or in the last version that has it. */
bool pd_series_matches(const struct pd_regex *regex, const struct pd_cost_series *series);

#endif
