/* Modules for the inlined frames that perf printed without one. */
#ifndef PD_PERF_SCRIPT_MODULES_H
#define PD_PERF_SCRIPT_MODULES_H

#include "model/profile.h"

/* Takes over `profile`. In the result, a function without a module is in that of its namesakes, if they have one only.
 */
struct pd_profile *pd_perf_fill_in_modules(struct pd_profile *profile);

#endif
