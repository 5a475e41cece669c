/* Demangles function names. This runs after every reader. */
#ifndef PD_DEMANGLING_H
#define PD_DEMANGLING_H

#include "model/profile.h"

/* Returns `profile` itself if no name changes. Otherwise returns a new profile, and frees `profile`. */
struct pd_profile *pd_demangle_profile(struct pd_profile *profile, bool with_parameters);

#endif
