/* Which function of one profile is which of another. docs/comparing.md gives the rules in words. */
#ifndef PD_MATCH_H
#define PD_MATCH_H

#include "query/view.h"

enum pd_kinship {
    PD_SAME_BUILD,  /* runs of one side: what one lacks was just not sampled */
    PD_OTHER_BUILD, /* base and head: lines move, files and binaries are renamed, lambdas are numbered anew */
};

/* For each function of `second`, its counterpart in `first` or PD_NONE. No two share one. The caller frees the array.
 * `grouping` says what the functions stand for. */
pd_id *pd_match_functions(const struct pd_profile *first, const struct pd_profile *second, enum pd_kinship kinship,
                          enum pd_grouping grouping);

#endif
