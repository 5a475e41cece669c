/* Writing folded stacks. */
#ifndef PD_EXPORT_FOLDED_H
#define PD_EXPORT_FOLDED_H

#include <stdio.h>

#include "model/profile.h"

/* One line for each stack with cost in the default metric, sorted frame by frame. */
void pd_write_folded(FILE *out, const struct pd_profile *profile);

#endif
