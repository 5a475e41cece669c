/* Warns if profiles of a steady load, such as a server's, were recorded for different lengths of time. */
#ifndef PD_LENGTHS_H
#define PD_LENGTHS_H

#include "query/study.h"

/* `whole` is a plain study of two sides. */
void pd_check_lengths(const struct pd_study *whole, pd_warnings *warnings);

#endif
