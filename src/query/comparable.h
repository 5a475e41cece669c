/* Whether a study's runs measured the same thing, as far as their files tell. */
#ifndef PD_COMPARABLE_H
#define PD_COMPARABLE_H

#include "query/study.h"

/* Adds one warning to the study for each way in which the runs differ. */
void pd_check_comparable(struct pd_study *study, const struct pd_study_plan *plan);

#endif
