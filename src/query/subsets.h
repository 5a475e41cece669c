/* The samples of one thread, or those with one value of a label. */
#ifndef PD_SUBSETS_H
#define PD_SUBSETS_H

#include "query/study.h"

struct pd_subsets {
    PD_ARRAY(struct pd_subset) offered; /* the threads, and then the labels by key; the costliest of each first */
    size_t left_out;
};

/* The subsets that are worth offering: each holds some of the study's cost, but not all. They borrow the study's
 * strings. */
struct pd_subsets pd_study_subsets(const struct pd_study *study);

#endif
