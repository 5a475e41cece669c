/* What Python's profilers share. */
#ifndef PD_PYTHON_INTERPRETER_H
#define PD_PYTHON_INTERPRETER_H

#include "record/profiler.h"

/* Puts the real interpreter first in the target's command. Fails if that cannot import `module`.
 *
 * Version managers replace the interpreter by a shell script. That script's time would be spread over the program's
 * functions, and py-spy cannot see through it. */
PD_MUST_CHECK bool pd_find_python(const struct pd_profiling *profiling, const char *module, struct pd_error *error);

#endif
