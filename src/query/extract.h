/* Turns a study of one side into a self-contained profile, for writing to a file. */
#ifndef PD_EXTRACT_H
#define PD_EXTRACT_H

#include "query/study.h"

/* The profile's default metric is the study's chosen one. With `all_metrics`, it also has every metric that all runs
 * have. Otherwise it adds only the basis of a calibrated metric, such as the samples behind a time. Costs are means if
 * the study's figures are. The caller frees the profile. */
struct pd_profile *pd_extract_profile(const struct pd_study *study, bool all_metrics);

#endif
