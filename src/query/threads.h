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

/* Costliest first; none if no side knows threads. Threads of one label are one, unless `with_ids`. */
pd_thread_costs pd_study_threads(struct pd_selection selection, bool with_ids);

#endif
