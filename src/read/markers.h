/* Frames that are no functions: those that tell what a thread was doing, group stacks, or separate their halves. */
#ifndef PD_MARKERS_H
#define PD_MARKERS_H

#include "model/profile.h"

/* Takes over `profile`, and gives one without such frames. Their cost goes to their callers, and what they said to the
 * samples' labels. */
struct pd_profile *pd_without_markers(struct pd_profile *profile);

#endif
