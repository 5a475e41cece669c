/* A study's one side as a profile that stands alone, for writing to a file. */
#ifndef PD_EXTRACT_H
#define PD_EXTRACT_H

#include "query/study.h"

/* The caller frees the profile.
 *
 * Its default metric is the chosen one. The others are those that every run has; or without `all_metrics`,
 * only what a calibrated one is shared out by. Costs are means if the study's figures are. */
struct pd_profile *pd_extract_profile(const struct pd_study *study, bool all_metrics);

#endif
