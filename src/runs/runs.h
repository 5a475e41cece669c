/* One run on its way into a study. */
#ifndef PD_RUNS_H
#define PD_RUNS_H

#include "query/study.h"

struct pd_run {
    struct pd_profile *profile;
    size_t side;
    const char *name;
    pd_id *outermost;                    /* as in pd_side */
    PD_ARRAY(struct pd_run_costs) costs; /* by the study's metric; `overall` is unknown for one that the run lacks */
};

/* Fills in `costs`. `first` is like the first run of its side. Any number of threads may do this at once. */
void pd_run_measure(struct pd_run *run, const struct pd_study *study, const struct pd_profile *first);

/* Adds a measured run to its side, which takes over what it needs. The run must still be released. */
void pd_run_join(struct pd_run *run, struct pd_study *study);

void pd_run_release(struct pd_run *run);

#endif
