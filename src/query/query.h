/* What to look at in a set of runs. A zeroed query asks for every function, in the default metric. */
#ifndef PD_QUERY_H
#define PD_QUERY_H

#include "base/regex.h"
#include "identity/match.h"
#include "model/estimate.h"
#include "query/labels.h"
#include "runs/divisors.h"

/* The samples with exactly this value of a label. The key PD_LABEL_THREAD takes a pd_thread_label. A zeroed one is all
 * samples. */
struct pd_subset {
    struct pd_text key;
    struct pd_text value;
};

/* It borrows all that it points to, and each pointer may be NULL. */
struct pd_query {
    const char *metric;
    const enum pd_kind *kind;      /* how that metric was measured, whatever the files say */
    const struct pd_regex *thread; /* keep threads whose name or id matches */
    const struct pd_regex *focus;  /* keep stacks through a function whose name matches */
    const struct pd_regex *ignore; /* drop them */
    const struct pd_regex *hide;   /* charge such functions to their callers */
    const pd_label_filters *labels;
    const pd_label_filters *side_labels[2]; /* they define a side, so they apply to a study's `whole` too */
    struct pd_subset subset;
    enum pd_grouping grouping;
    const char *label_key; /* for PD_BY_LABEL */
    enum pd_per per;       /* what the runs were divided by as they were loaded */
    enum pd_split split;   /* for stacks that are estimated from a call graph */
    bool per_run;          /* divide by the number of runs; two sides always are */
};

/* Whether it may leave out cost. */
static inline bool pd_query_filters(const struct pd_query *query) {
    return query->thread || query->focus || query->ignore || query->labels || query->subset.key.size;
}

/* Whether its rows are threads or a label's values. Such rows have no callers or callees. */
static inline bool pd_query_groups_contexts(const struct pd_query *query) {
    return query->grouping == PD_BY_THREAD || query->grouping == PD_BY_LABEL;
}

static inline bool pd_query_needs_labels(const struct pd_query *query) {
    return query->labels || query->side_labels[0] || query->side_labels[1] || query->grouping == PD_BY_LABEL;
}

/* Whether it looks at whole stacks. If so, call graphs must be loaded as estimated stacks. */
static inline bool pd_query_needs_stacks(const struct pd_query *query) {
    return query->focus || query->ignore || query->hide;
}

/* A plain query has no filters, no --hide and no grouping, so its rows are the functions of the whole runs. */
static inline bool pd_query_is_plain(const struct pd_query *query) {
    return !pd_query_filters(query) && !query->hide && query->grouping == PD_BY_FUNCTION;
}

#endif
