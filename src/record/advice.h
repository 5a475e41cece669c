/* Signs that a recording could be made better. */
#ifndef PD_ADVICE_H
#define PD_ADVICE_H

#include "compare/comparison.h"

/* The cost of a native program's stacks that do not reach the start of their thread. */
double pd_unrooted_cost(const struct pd_profile *profile, const struct pd_metric *metric);

struct pd_run_advice {
    size_t runs;         /* a side; 0 if the comparison says enough */
    double margin;       /* of the overall change, as a share of the base */
    double later_margin; /* with that many runs */
    bool is_enough;      /* that would settle it */
};

struct pd_run_advice pd_advise_runs(const struct pd_comparison *comparison);

#endif
