/* The runs of one version of a program. They share one profile, their sum, and each run keeps only what it added to
 * that profile's rows. So memory follows distinct stacks, and any query on the sum can be repeated for each run:
 *
 *     sum: samples  stack       cost      run 0: {0, 5} {1, 2}
 *          0        main;parse  11        run 1: {0, 6} {2, 4}
 *          1        main;read   2
 *          2        main;sort   4
 *
 * Once loaded, a run set does not change. */
#ifndef PD_RUN_SET_H
#define PD_RUN_SET_H

#include "identity/aliases.h"
#include "runs/packed.h"

struct pd_run_metric {
    bool is_present; /* with the unit that the sum has */
    bool is_calibrated;
    double period;      /* as the file gave it */
    double sample_cost; /* 0 unless sampled */

    /* The run's costs are `scale` times the lists of the metric `stored_in`. That is this metric, or for a calibrated
     * metric its basis: the counts from which it was computed. A set's only run has no lists, since it equals the
     * sum. */
    pd_metric_id stored_in;
    double scale;
    struct pd_packed samples;
    struct pd_packed vertex_totals;
    struct pd_packed edge_entries;
};

struct pd_run {
    char *name; /* of its file, for messages */
    const char *format;
    pd_metadata metadata;
    double length_ns;   /* or 0 */
    double duration_ns; /* or 0 */
    double divisor;     /* by which its measured costs were divided */
    pd_metric_id default_metric;
    PD_ARRAY(struct pd_run_metric) metrics; /* by metric of the sum; see pd_run_metric */
};

/* A zeroed one is empty. */
struct pd_run_set {
    struct pd_profile *sum; /* has every metric of any run. Only exactly equal functions are merged */
    PD_ARRAY(struct pd_run) runs;
    PD_ARRAY(pd_bits) functions_of_runs;
    struct pd_aliases aliases;    /* functions of the sum that are really the same function */
    struct pd_run_set *timed_run; /* NULL, or one of the runs again, with its times and not divided */
};

/* Takes over the profile, even if it fails. It fails only if stacks would be added to a call graph, or the reverse. */
PD_MUST_CHECK bool pd_run_set_add(struct pd_run_set *set, struct pd_profile *profile, const char *name,
                                  struct pd_error *error);

/* Finishes loading these sets, none of which may be empty. Every step that depends on more than one run happens here,
 * so that the order of the runs does not matter. Counts of samples are scaled to the sampling periods of the first set.
 * `renames` may be NULL. */
void pd_run_sets_finish(struct pd_run_set *sets, size_t count, const struct pd_replacements *renames, unsigned jobs);

void pd_run_set_release(struct pd_run_set *set);

/* Returns a zeroed struct if the run lacks the metric. */
const struct pd_run_metric *pd_run_metric(const struct pd_run *run, pd_metric_id metric);

/* The summed duration of all runs, or 0 if some run does not state its duration. */
double pd_run_set_duration_ns(const struct pd_run_set *set);

/* The first run that lacks this metric of the sum, or NULL. */
const struct pd_run *pd_run_lacking(const struct pd_run_set *set, pd_metric_id metric);

#endif
