/* Which function of one build is which of another, where lines move, files and functions are renamed, and lambdas are
 * numbered anew. docs/comparing.md gives the rules in words. */
#ifndef PD_MATCH_H
#define PD_MATCH_H

#include "model/costs.h"

/* What a profile's functions stand for. Lines come paired already, by their `variant`. */
enum pd_grouping { PD_BY_FUNCTION, PD_BY_LINE, PD_BY_FILE, PD_BY_MODULE, PD_BY_THREAD, PD_BY_PACKAGE, PD_BY_LABEL };

/* One version of a program, with the costs that serve as evidence. */
struct pd_build {
    struct pd_slice slice;
    const struct pd_cost *costs; /* by function, as is the next */
    const bool *is_present;      /* the others are left unpaired */
    double samples;              /* behind those costs, in a mean run; 0 where they are not sampled */
    size_t runs;
    bool is_same_code; /* as the earlier build's, so nothing was renamed */
};

/* By function of the later build. The caller frees both. */
struct pd_counterparts {
    pd_function_id *earlier; /* or PD_NONE; no two share one */
    bool *is_renamed;        /* it was found under another name or in another file */
};

struct pd_counterparts pd_match_functions(const struct pd_build builds[2], enum pd_grouping grouping);

#endif
