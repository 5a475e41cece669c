/* What report and run share: from a study to the page in a file. */
#ifndef PD_REPORTING_H
#define PD_REPORTING_H

#include "cli/command.h"

extern const struct pd_option pd_page_options[];

/* The study was loaded with `wants_page`. `path` is as for a destination. */
PD_MUST_CHECK bool pd_save_report(const struct pd_settings *settings, const struct pd_study *study, const char *path,
                                  struct pd_error *error);

#endif
