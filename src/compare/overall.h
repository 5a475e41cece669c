/* The verdict on the run as a whole, which function verdicts hide by cancelling what all functions share. */
#ifndef PD_COMPARE_OVERALL_H
#define PD_COMPARE_OVERALL_H

#include "compare/moves.h"

/* The functions of the whole runs that have no change of their own. See pd_overall_data. */
pd_ids pd_find_indicators(const struct pd_tests *whole, const struct pd_moves *moves);

/* What an overall verdict does not count. */
struct pd_allowance {
    const bool *rows; /* by row, or NULL: their self costs */
    double rise;      /* and this much more of the head's */
};

/* Of the selection's overall cost, raw. */
struct pd_test pd_judge_overall(struct pd_selection selection, const pd_ids *indicators, struct pd_allowance allowance,
                                const struct pd_parameters *parameters);

#endif
