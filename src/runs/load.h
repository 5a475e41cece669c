/* From files to a study. Runs are read side by side and added up in order, so few are in memory at once. */
#ifndef PD_LOAD_H
#define PD_LOAD_H

#include "query/study.h"
#include "read/reading.h"
#include "runs/inputs.h"

/* Of which metrics each run's functions are kept, as verdicts need them. */
enum pd_kept_runs { PD_KEEP_NO_RUNS, PD_KEEP_CHOSEN_RUNS, PD_KEEP_ALL_RUNS };

struct pd_side_plan {
    pd_inputs inputs;
    double length_ns; /* of each run, whatever the files say; or 0 */
    struct pd_read_options options;
};

struct pd_study_plan {
    size_t side_count;
    struct pd_side_plan sides[2]; /* a head without inputs is the second run of each of the base's */
    unsigned jobs;
    size_t selected_run; /* of each file, from 1; 0 for all */
    const char *metric;  /* NULL for the default */
    bool overrides_kind;
    enum pd_kind kind;
    struct pd_view view;
    enum pd_kept_runs kept_runs;
    bool per_run;
    bool commands_may_differ;
};

/* The study must be released even after a failure; it then holds the warnings so far. */
PD_MUST_CHECK bool pd_study_load(struct pd_study *study, const struct pd_study_plan *plan, struct pd_error *error);

#endif
