/* The report: one HTML file that holds web/report/ and all that it shows. */
#ifndef PD_PAGE_H
#define PD_PAGE_H

#include <stdio.h>

#include "query/study.h"

/* The study keeps the runs of all its metrics. */
void pd_write_report(FILE *out, const struct pd_study *study, const char *title);

#endif
