/* A compiler's copies and pieces of a function, such as `f.isra.0` and `f.cold`, differ from build to build. */
#ifndef PD_CLONES_H
#define PD_CLONES_H

#include "model/profile.h"

/* By function: its description, or for a clone that of its origin. `texts` gives the descriptions to start from, or is
 * NULL for the profile's. The result is NULL if there are no clones; the caller frees it. */
struct pd_function_text *pd_fold_clones(const struct pd_profile *profile, const struct pd_function_text *texts);

#endif
