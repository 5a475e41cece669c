/* How many runs would settle a comparison that found nothing. */
#ifndef PD_COMPARE_ADVICE_H
#define PD_COMPARE_ADVICE_H

#include "compare/comparison.h"

struct pd_run_advice {
    size_t runs;         /* a side; 0 if the comparison says enough */
    double margin;       /* of the overall change, as a share of the base */
    double later_margin; /* with that many runs */
    bool is_enough;      /* that would settle it */
};

struct pd_run_advice pd_advise_runs(const struct pd_comparison *comparison);

#endif
