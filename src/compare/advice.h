/* How many runs would settle a comparison that found nothing. */
#ifndef PD_COMPARE_ADVICE_H
#define PD_COMPARE_ADVICE_H

#include "compare/gate.h"

struct pd_run_advice {
    size_t runs;         /* for each side; 0 if no more are needed */
    double margin;       /* of the overall change, as a share of the base */
    double later_margin; /* with that many runs */
    bool is_enough;      /* that many runs would settle it */
};

struct pd_run_advice pd_advise_runs(const struct pd_comparison *comparison);

/* Whether nothing was confirmed, and a side has too few samples for that to mean anything. */
bool pd_lacks_samples(const struct pd_comparison *comparison);

/* Whether more runs might still reveal a cause that is large enough to matter. False if the gate already fails on a
 * cause. */
bool pd_may_hide_cause(const struct pd_comparison *comparison, struct pd_gate_rules rules, const struct pd_gate *gate);

#endif
