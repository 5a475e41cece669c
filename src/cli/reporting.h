/* What report and run share: from a study to the page in a file. */
#ifndef PD_REPORTING_H
#define PD_REPORTING_H

#include "query/study.h"

/* The study was loaded with PD_KEEP_ALL_RUNS and `wants_lines`. `title` may be NULL; `path` is as for a destination. */
PD_MUST_CHECK bool pd_save_report(const struct pd_study *study, const char *title, const char *path,
                                  struct pd_error *error);

#endif
