/* What a command looks at: one side, or a base and a head, with their functions paired into rows.
 * A side is the sum of its runs. Of each single run, only what the statistics need is kept. */
#ifndef PD_STUDY_H
#define PD_STUDY_H

#include "base/warnings.h"
#include "query/costs.h"
#include "query/view.h"

enum { PD_BASE, PD_HEAD }; /* a lone side has index 0 */

struct pd_side {
    struct pd_profile *sum;
    size_t runs;
    pd_id *row_of;    /* by function of `sum`; PD_NONE for one that is in no stack */
    pd_id *outermost; /* the sum's pd_outermost_stacks; NULL for a graph, and in a study of one side */
};

/* One run's costs in one metric. */
struct pd_run_costs {
    double overall;
    double magnitude;   /* like `overall`, but negative self costs add to it */
    double sample_cost; /* 0 unless sampled */
    size_t count;       /* functions of the side's sum from this id on cost 0 */
    struct pd_run_cost {
        float self; /* single precision, so that many runs fit; exact figures come from the sum */
        float total;
    } * functions;
};

/* A metric that every run has. */
struct pd_study_metric {
    const char *name;
    enum pd_unit unit;
    enum pd_kind kind;
    pd_id ids[2];        /* in each side's sum */
    size_t tested_on;    /* the study's metric on which function verdicts rest: this one, or a calibrated one's basis */
    bool is_calibrated;  /* on both sides */
    bool keeps_run_rows; /* whether `runs` have their `functions` */
    PD_ARRAY(struct pd_run_costs) runs[2];
};

struct pd_row {
    pd_id functions[2]; /* PD_NONE on a side that lacks it */
    bool has_namesake;  /* another row has its name */
    bool has_twin;      /* and its line, and its file or module but for the directory */
};

struct pd_study {
    size_t side_count;
    struct pd_side sides[2];
    PD_ARRAY(struct pd_row) rows;
    PD_ARRAY(struct pd_study_metric) metrics;
    size_t chosen; /* the metric that was asked for, or the default */
    bool per_run;  /* figures are means per run, not sums; always so with two sides */
    enum pd_grouping grouping;
    enum pd_split split;
    unsigned jobs;
    pd_warnings warnings;
};

/* Which of a study's costs to look at. */
struct pd_selection {
    const struct pd_study *study;
    size_t metric;
    struct pd_text thread; /* a pd_thread_label; empty for all threads */
};

static inline struct pd_selection pd_study_chosen(const struct pd_study *study) {
    return (struct pd_selection){.study = study, .metric = study->chosen};
}

static inline const struct pd_study_metric *pd_selected_metric(struct pd_selection selection) {
    return &selection.study->metrics.items[selection.metric];
}

/* As the head has it, else the base. */
struct pd_function_text pd_row_text(const struct pd_study *study, pd_id row);

/* By name, then by place. */
int pd_row_compare(const struct pd_study *study, pd_id left, pd_id right);

/* "both", "added" or "removed". */
const char *pd_row_presence(const struct pd_study *study, pd_id row);
bool pd_row_is_one_sided(const struct pd_study *study, pd_id row);

/* Whether filters were applied to stacks that were made up from a call graph. */
bool pd_study_is_estimated(const struct pd_study *study);

/* Makes `rows` and each side's `row_of` from the sums. */
void pd_study_pair_rows(struct pd_study *study);

void pd_study_metric_release(struct pd_study_metric *metric);
void pd_study_release(struct pd_study *study);

#endif
