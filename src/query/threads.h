/* A study's threads and what each costs. */
#ifndef PD_THREADS_H
#define PD_THREADS_H

#include "query/figures.h"

struct pd_thread_cost {
    struct pd_text label;
    struct pd_text id; /* empty if unknown or not asked for */
    double cost;       /* of both sides together */
};

typedef PD_ARRAY(struct pd_thread_cost) pd_thread_costs;

/* The threads, costliest first. Empty if no side records threads. Threads with the same label are merged, unless
 * `with_ids` is set. */
pd_thread_costs pd_study_threads(struct pd_selection selection, bool with_ids);

#endif
