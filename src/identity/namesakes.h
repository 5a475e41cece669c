/* Pairing functions that share a name and a file: several `__init__`, anonymous functions, numbered lambdas. */
#ifndef PD_NAMESAKES_H
#define PD_NAMESAKES_H

#include "base/array.h"

struct pd_namesake {
    pd_id function;
    uint64_t position; /* orders the group: by line, else by generated number */
    uint64_t identity; /* equal on both sides for a function that has evidently stayed what it was */
    double weight;     /* its share of the profile's self cost */
    pd_id partner;     /* the result: an index into the other side's group, or PD_NONE */
};

typedef PD_ARRAY(struct pd_namesake) pd_namesakes;

enum pd_namesake_rule {
    PD_NAMESAKES_IDENTICAL_ONLY,
    PD_NAMESAKES_IDENTICAL_FIRST, /* the rest keep their order */
    PD_NAMESAKES_BEST_FIT, /* identities may agree by accident after a shift: pair all by order if the weights say so */
};

/* Sorts both groups by position and fills in `partner`. */
void pd_namesakes_pair(pd_namesakes groups[2], enum pd_namesake_rule rule);

#endif
