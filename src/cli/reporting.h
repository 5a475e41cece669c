/* What report, run and bisect share: writing a study as an HTML report. */
#ifndef PD_REPORTING_H
#define PD_REPORTING_H

#include "cli/command.h"

extern const struct pd_option pd_page_options[];

/* The study must have been loaded with `wants_page`. `path` is as for pd_destination_open. */
PD_MUST_CHECK bool pd_save_report(const struct pd_settings *settings, const struct pd_study *study, const char *path,
                                  struct pd_error *error);

#endif
