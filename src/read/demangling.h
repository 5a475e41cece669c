/* The step after every reader that gives functions their readable names. */
#ifndef PD_DEMANGLING_H
#define PD_DEMANGLING_H

#include "model/profile.h"

/* `profile` itself if no name changes. Otherwise a new profile, and `profile` is freed. */
struct pd_profile *pd_demangle_profile(struct pd_profile *profile, bool with_parameters);

#endif
