/* The verdict on the run as a whole, which function verdicts hide by cancelling what all functions share. */
#ifndef PD_OVERALL_H
#define PD_OVERALL_H

#include "compare/comparison.h"

/* Needs the rows' findings. `left_out` is by row and may be NULL; those rows' self costs do not count. */
struct pd_finding pd_judge_overall(const struct pd_comparison *comparison, const bool *left_out);

#endif
