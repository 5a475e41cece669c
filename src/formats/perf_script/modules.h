/* Modules for the inlined frames that perf printed without one. */
#ifndef PD_PERF_SCRIPT_MODULES_H
#define PD_PERF_SCRIPT_MODULES_H

#include "model/profile.h"

/* Gives each function without a module the module of the functions with the same name, if they have only one. Takes
 * ownership of `profile`, and may return a new one. */
struct pd_profile *pd_perf_fill_in_modules(struct pd_profile *profile);

#endif
