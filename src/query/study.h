/* A study is a query applied to one run set, or to a base and a head. Its rows are the functions, paired across the two
 * sides, or whatever --by groups them into. Every command starts from a study. Many studies can be made of the same run
 * sets, which must outlive them. */
#ifndef PD_STUDY_H
#define PD_STUDY_H

#include "base/warnings.h"
#include "model/costs.h"
#include "query/view.h"
#include "source/sources.h"
#include "stats/summary.h"

struct pd_side {
    const struct pd_run_set *set;
    size_t runs;
    const struct pd_profile *sum; /* all runs added up, after the query: `view`, or else the set's own sum */
    struct pd_profile *view;
    struct pd_merge_map map; /* from the set's sum to `view` */
    pd_id *row_of;           /* by function of `sum`; PD_NONE for one that is in no stack */
    pd_stack_id *outermost;  /* the sum's pd_outermost_stacks; NULL for a graph */
};

/* A metric that every run has. */
struct pd_study_metric {
    const char *name;
    enum pd_unit unit;
    enum pd_kind kind;
    pd_metric_id ids[2]; /* in each side's sum */
    size_t tested_on;    /* the metric that functions are tested on: this one, or a calibrated one's basis */
    bool is_calibrated;  /* on both sides */
    bool is_peak;
};

struct pd_row {
    pd_function_id functions[2]; /* PD_NONE on a side that lacks it */
    bool is_renamed;             /* the base has it under another name, or in another file */
    bool has_namesake;           /* another row has its name */
    bool needs_whole_path;       /* only the directory of its file or module tells it from a namesake */
    bool is_unpaired;            /* a line that may have moved, so that its sides cannot be compared */
};

struct pd_study {
    struct pd_query query;
    size_t side_count;
    struct pd_side sides[2];
    PD_ARRAY(struct pd_row) rows;
    PD_ARRAY(struct pd_study_metric) metrics;
    size_t chosen; /* the metric that was asked for, or the default */
    unsigned jobs;
    pd_warnings warnings;

    /* The study of the same runs without filters or grouping. The machine's speed and the overall verdict come from it.
     * It is this study itself if the query is plain (pd_query_is_plain), or if there is only one side. */
    struct pd_study *whole;

    struct pd_sources *sources; /* or NULL; `whole` borrows them */
    bool sides_share_runs;      /* as in its plan */
    bool is_narrowed;           /* it borrows `whole` and `sources` */
    struct pd_cache *cache;     /* see query/figures.h */
};

/* How much the user asked for source. That decides which warnings are given if it is missing or does not fit. */
enum pd_source_need {
    PD_SOURCE_IF_AT_HAND,
    PD_SOURCE_OR_MAPS, /* the directories may have been named for JavaScript's source maps alone */
    PD_SOURCE_WANTED,
};

/* A zeroed one reads no source. */
struct pd_source_plan {
    struct pd_source_place places[2];
    size_t side_count;
    enum pd_source_need need;
};

struct pd_study_plan {
    const struct pd_run_set *base;
    const struct pd_run_set *head; /* or NULL */
    struct pd_query query;
    bool commands_may_differ;
    unsigned jobs;
    bool sides_share_runs;   /* the sides are two parts of the same runs */
    bool has_chosen_divisor; /* by --per or by counts of work, so the runs may differ in length */
    struct pd_source_plan source;
    bool is_one_of_many; /* in a history, where hosts differ, and filters may leave nothing of a version */
};

/* `study` starts zeroed, except for any earlier warnings, and must not move. Release it even after a failure. */
PD_MUST_CHECK bool pd_study_init(struct pd_study *study, const struct pd_study_plan *plan, struct pd_error *error);
void pd_study_release(struct pd_study *study);

/* Repeats the study for a subset of its samples, as --thread or --label would. `narrowed` is prepared and released as
 * for pd_study_init, and `study` must outlive it. */
void pd_study_subset(struct pd_study *narrowed, const struct pd_study *study, struct pd_subset subset);

/* Repeats the study for the one run of a side that kept its timestamps. Returns false if there is no such run, or if
 * the query leaves nothing of it. */
bool pd_study_timed_run(struct pd_study *run, const struct pd_study *study, size_t side);

/* A study and one of its metrics. */
struct pd_selection {
    const struct pd_study *study;
    size_t metric;
};

static inline struct pd_selection pd_study_chosen(const struct pd_study *study) {
    return (struct pd_selection){.study = study, .metric = study->chosen};
}

static inline const struct pd_study_metric *pd_selected_metric(struct pd_selection selection) {
    return &selection.study->metrics.items[selection.metric];
}

/* The metric that is tested to get verdicts for `metric`, such as the samples behind a calibrated time. */
static inline struct pd_selection pd_tested_in(const struct pd_study *study, size_t metric) {
    return (struct pd_selection){.study = study, .metric = study->metrics.items[metric].tested_on};
}

/* The row's name and location in the head, or in the base if the head lacks it. */
struct pd_function_text pd_row_text(const struct pd_study *study, pd_id row);

/* The row's name and location in the base. */
struct pd_function_text pd_former_text(const struct pd_study *study, pd_id row);

/* For each row, whether the regex matches its shown name, its name in the base, or the name that a profiler wrote.
 * Returns NULL if `regex` is NULL. The caller frees the array. */
bool *pd_matching_rows(const struct pd_regex *regex, const struct pd_study *study);

/* Orders rows by name, then by location. */
int pd_row_compare(const struct pd_study *study, pd_id left, pd_id right);

/* "both", "added" or "removed". */
const char *pd_row_presence(const struct pd_study *study, pd_id row);
bool pd_row_is_one_sided(const struct pd_study *study, pd_id row);

/* What a metric's costs were divided by. */
enum pd_per pd_metric_per(const struct pd_study *study, size_t metric);

/* What the figures are per, as --per spells it. NULL if they are sums of several runs. */
const char *pd_study_per(const struct pd_study *study);

/* Whether filters were applied to stacks that were estimated from a call graph. */
bool pd_study_is_estimated(const struct pd_study *study);

#endif
