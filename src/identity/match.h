/* Decides which function of one build is which function of another, although lines move, files and functions are
 * renamed, and lambdas are renumbered. docs/comparing.md explains the rules. */
#ifndef PD_MATCH_H
#define PD_MATCH_H

#include "model/costs.h"

/* What the "functions" of a profile stand for. Lines have been paired already, and `variant` identifies the pairs. */
enum pd_grouping { PD_BY_FUNCTION, PD_BY_LINE, PD_BY_FILE, PD_BY_MODULE, PD_BY_THREAD, PD_BY_PACKAGE, PD_BY_LABEL };

/* One version of a program, with the costs that serve as evidence. */
struct pd_build {
    struct pd_slice slice;
    const struct pd_cost *costs; /* indexed by function, as is `is_present` */
    const bool *is_present;      /* functions that are not present stay unpaired */
    double samples;              /* the mean number of samples in a run; 0 if the costs are not sampled */
    size_t runs;
    bool is_same_code; /* the code is the same as the earlier build's, so nothing was renamed */
};

/* The arrays are indexed by function of the later build. The caller frees both. */
struct pd_counterparts {
    pd_function_id *earlier; /* or PD_NONE; no id occurs twice */
    bool *is_renamed;        /* it was found under another name or in another file */
};

struct pd_counterparts pd_match_functions(const struct pd_build builds[2], enum pd_grouping grouping);

#endif
