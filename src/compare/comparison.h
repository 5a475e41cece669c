/* Compares a base with a head, in one metric. The result has the causes of the change, the verdict on the whole run,
 * each row's tests, and the cost that only moved between rows. */
#ifndef PD_COMPARISON_H
#define PD_COMPARISON_H

#include "causes/causes.h"
#include "compare/moves.h"
#include "query/ranking.h"

/* The kind of a row's change. Rows are listed in this order. */
enum pd_category {
    PD_WORSE,
    PD_BETTER,
    PD_SUSPECTED,
    PD_MOVED_AMONG_VERDICTS,
    PD_RAW_CHANGE,
    PD_MOVED_AMONG_RAW_CHANGES,
    PD_RAW_CHANGE_IN_CALLEES, /* only its total or its calls differ */
    PD_UNCHANGED,
};

struct pd_finding {
    struct pd_test results[2]; /* by scope: the tests, with PD_MOVED where a move accounts for them */
    enum pd_category category;
    enum pd_scope scope; /* the cost that the category is about */
    bool is_leading;     /* it is listed ahead of the raw changes */
};

/* The overall cost, per run, and the test of its raw change. */
struct pd_overall {
    double totals[2];
    struct pd_test test;
};

/* A zeroed one has the defaults. */
struct pd_comparison_options {
    const struct pd_regex *own; /* what counts as the user's code */
    double threshold;           /* the least regression that matters; it lowers the tests' own limits */
    bool has_threshold;         /* which may be 0 */
    bool is_share;              /* it is a share of the run, not an amount */
    double false_alarm_share;   /* if growing data is tested repeatedly: this test's share of false alarms */
    bool is_interleaved;        /* the sides' runs took turns, so that any drift of the machine fell on both */
    const struct pd_known_noise *known_noise; /* or NULL */
    const bool *has_changed;                  /* see pd_cause_plan */
};

struct pd_comparison {
    const struct pd_study *study;
    size_t metric;
    const struct pd_figures *figures; /* by row */
    bool is_exact;
    bool can_confirm;                        /* exact counts, or at least two runs on each side */
    bool has_intervals;                      /* can_confirm, and the data has noise, so intervals have a width */
    struct pd_parameters parameters;         /* for rows and causes */
    struct pd_parameters overall_parameters; /* these differ if exact counts were calibrated to time */
    struct pd_machine machine;

    struct pd_causes causes; /* in the metric that is shown */
    struct pd_tests tests;
    struct pd_moves moves;
    struct pd_finding *findings; /* by row */

    struct pd_overall whole; /* of the runs, whatever the query */
    struct pd_overall kept;  /* of what its filters keep; the same if there are none */
    pd_ids indicators;       /* rows of the whole study; see pd_find_indicators */
};

/* The selection has two sides. Freeing NULL is harmless. */
struct pd_comparison *pd_compare(struct pd_selection selection, struct pd_comparison_options options);
void pd_comparison_free(struct pd_comparison *comparison);

struct pd_parameters pd_choose_parameters(struct pd_selection selection, bool is_exact,
                                          struct pd_comparison_options options);

/* For each run, the base's first: the factor that scales its costs to the machine's mean speed in the base. Verdicts
 * are based on the scaled costs. Returns NULL if there is no correction for speed. The caller frees the array. */
double *pd_equal_speed_factors(const struct pd_comparison *comparison);

/* The change of a row's self cost, and of its share of the run, in percent. Unknown if the base is 0. */
double pd_change_percent(const struct pd_figures *figures);
double pd_share_change_percent(const struct pd_comparison *comparison, const struct pd_figures *figures);

/* Ranks rows by category, then by the strength of the evidence or the size of the change. `needed` is as for
 * pd_rank_by_weights. */
struct pd_ranking pd_rank_changes(const struct pd_comparison *comparison, size_t needed);

#endif
