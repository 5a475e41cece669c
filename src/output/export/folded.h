/* Writing folded stacks. */
#ifndef PD_EXPORT_FOLDED_H
#define PD_EXPORT_FOLDED_H

#include <stdio.h>

#include "model/profile.h"

/* One line for each stack with cost in the default metric, sorted frame by frame. Without `marks_namesakes`, functions
 * with the same name and file become one function when the output is read again. */
void pd_write_folded(FILE *out, const struct pd_profile *profile, bool marks_namesakes);

#endif
