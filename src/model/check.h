/* What all code may take for granted in a profile. Builds with sanitizers test it after every reader. */
#ifndef PD_CHECK_H
#define PD_CHECK_H

#include "model/profile.h"

/* NULL for a valid profile, else a static sentence about the first fault. A fault is a bug, never bad input. */
const char *pd_profile_check(const struct pd_profile *profile);

#endif
