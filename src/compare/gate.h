/* Whether a comparison should fail a build. */
#ifndef PD_GATE_H
#define PD_GATE_H

#include "compare/comparison.h"

/* What fails the gate besides the run as a whole. */
enum pd_gate_subject { PD_GATE_CAUSES, PD_GATE_FUNCTIONS, PD_GATE_OVERALL_ONLY };

struct pd_gate_rules {
    double threshold;    /* in the metric's unit: smaller regressions pass */
    const bool *watched; /* --function, by row; NULL to judge all rows and the whole run */
    const bool *allowed; /* --allow, by row; may be NULL */
    enum pd_gate_subject subject;
    bool must_rule_out; /* pass only if the intervals rule out a regression of `threshold` */
};

enum pd_gate_status { PD_GATE_PASS, PD_GATE_FAIL, PD_GATE_CANNOT_JUDGE };

enum pd_gate_reason_kind {
    PD_GATE_FUNCTION_REGRESSED,
    PD_GATE_RUN_REGRESSED,
    PD_GATE_TOO_FEW_RUNS,
    PD_GATE_TOO_FEW_SAMPLES,
    PD_GATE_WATCHED_TOO_SMALL,
    PD_GATE_NO_SELF_COSTS,
    PD_GATE_LOOKS_SLOWER,
    PD_GATE_NOT_RULED_OUT,
    PD_GATE_UNPAIRED_LINES,
    PD_GATE_ALL_SLOWER,
};

struct pd_gate_reason {
    enum pd_gate_reason_kind kind;
    pd_id row;     /* or PD_NONE */
    double amount; /* the regression's size, or the number of samples */
    size_t runs;   /* how many runs on each side would decide; 0 if unknown */
};

struct pd_gate {
    enum pd_gate_status status;
    PD_ARRAY(struct pd_gate_reason) reasons; /* none for a pass */
    size_t excused;                          /* regressions that the rules let pass */
    bool is_run_excused;                     /* one of those is the regression of the whole run */
    struct pd_test overall;                  /* the test of the whole run, without what --allow covers */
};

/* The least number of samples that a side needs, over all its runs. */
enum { PD_GATE_LEAST_SAMPLES = 100 };

/* The number of samples, over all runs, on the side that has fewer. Infinite if the metric is not sampled. */
double pd_fewest_samples(const struct pd_comparison *comparison);

/* Refuses input that could hide a regression, or show a false one. */
PD_MUST_CHECK bool pd_gate_accepts(const struct pd_study *study, struct pd_error *error);

/* Functions are given in the order of `ranking`. Release `reasons`. */
struct pd_gate pd_gate_decide(const struct pd_comparison *comparison, const struct pd_ranking *ranking,
                              struct pd_gate_rules rules);

#endif
