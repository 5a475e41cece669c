/* The verdict on the run as a whole. The verdicts on functions cannot show a change that all functions share, since
 * they are corrected for it. */
#ifndef PD_COMPARE_OVERALL_H
#define PD_COMPARE_OVERALL_H

#include "compare/moves.h"

/* The indicators are the functions of the unfiltered runs that did not change by themselves. See pd_overall_data. */
pd_ids pd_find_indicators(const struct pd_tests *whole, const struct pd_moves *moves);

/* What an overall verdict does not count. */
struct pd_allowance {
    const bool *rows; /* by row, or NULL: the self costs of these rows */
    double rise;      /* and this much more of the head's cost */
};

/* Tests the selection's overall cost, without a correction for the machine's speed. */
struct pd_test pd_judge_overall(struct pd_selection selection, const pd_ids *indicators, struct pd_allowance allowance,
                                const struct pd_parameters *parameters);

#endif
