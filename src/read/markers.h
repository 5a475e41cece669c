/* Removes markers: frames that are not functions. They give a thread's state, group stacks, or separate the user and
 * kernel parts of a stack. */
#ifndef PD_MARKERS_H
#define PD_MARKERS_H

#include "model/profile.h"

/* Takes ownership of `profile`, and returns a profile without markers. A marker's cost goes to its caller, and the
 * state, thread or process that it names becomes a label of the sample. */
struct pd_profile *pd_without_markers(struct pd_profile *profile);

#endif
