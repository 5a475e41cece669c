/* The verdict on the run as a whole, which function verdicts hide by cancelling what all functions share. */
#ifndef PD_COMPARE_OVERALL_H
#define PD_COMPARE_OVERALL_H

#include "compare/moves.h"

/* The functions of the whole runs that have no change of their own. See pd_overall_data. */
pd_ids pd_find_indicators(const struct pd_tests *whole, const struct pd_moves *moves);

/* Of the selection's overall cost, raw. `left_out` is by row and may be NULL; those rows' self costs do not count. */
struct pd_test pd_judge_overall(struct pd_selection selection, const pd_ids *indicators, const bool *left_out);

#endif
