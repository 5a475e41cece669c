/* Writing speedscope's JSON (https://www.speedscope.app/file-format-schema.json). */
#ifndef PD_EXPORT_SPEEDSCOPE_H
#define PD_EXPORT_SPEEDSCOPE_H

#include <stdio.h>

#include "model/profile.h"

/* The default metric, as one sampled profile for each thread. speedscope refuses negative costs. */
void pd_write_speedscope(FILE *out, const struct pd_profile *profile);

#endif
