/* Profilers that write a file for each thread or dump of a process. Such files are one run. */
#ifndef PD_THREAD_FILES_H
#define PD_THREAD_FILES_H

#include "runs/inputs.h"

/* Takes over `file`, which has only a path and `is_optional`. It becomes an input, or one of the `more_paths` of an
 * earlier one from the same process. */
void pd_add_file(pd_inputs *inputs, struct pd_input file);

#endif
