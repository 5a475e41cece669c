/* Whether the source that was found is complete, and fits the profiles. */
#ifndef PD_SOURCE_CHECKS_H
#define PD_SOURCE_CHECKS_H

#include "query/study.h"

/* Pairs the sides' files, marks those that cannot be compared, and warns. The study's rows are functions. */
void pd_check_sources(const struct pd_study *study, enum pd_source_need need, pd_warnings *warnings);

#endif
