/* Checks the invariants that all other code assumes of a profile. Builds with sanitizers check every reader's result,
 * where a fault is a bug and never bad input. The store uses it to detect a damaged run. */
#ifndef PD_CHECK_H
#define PD_CHECK_H

#include "model/profile.h"

/* Returns NULL for a valid profile, or else a static sentence that describes the first fault. */
const char *pd_profile_check(const struct pd_profile *profile);

#endif
