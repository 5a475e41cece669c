/* Divides each run by its length, or by the work that it did, before the runs are added up. */
#ifndef PD_DIVISORS_H
#define PD_DIVISORS_H

#include "runs/inputs.h"

enum pd_per { PD_PER_RUN, PD_PER_SECOND, PD_PER_WORK };

/* As --per spells it. */
const char *pd_per_name(enum pd_per per);

/* Counts of work from the command line: one for all runs, or one for each. */
struct pd_work_list {
    const char *option; /* its name, for messages */
    pd_doubles counts;  /* borrowed; empty if it was not given */
    size_t runs;        /* how many runs have taken their count */
};

/* The count of the next run, or 0 if the list is empty. A run that is left out still uses up its count. */
double pd_work_list_next(struct pd_work_list *list);

/* After the last run: fails if the list did not fit. */
PD_MUST_CHECK bool pd_work_list_check(const struct pd_work_list *list, struct pd_error *error);

/* `work` is from a list, or 0 to use the input's own count. Returns what the measured costs were divided by, or 0 on
 * failure. */
double pd_divide_run(struct pd_profile *run, const struct pd_input *input, enum pd_per per, double work,
                     struct pd_error *error);

#endif
