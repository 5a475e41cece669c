/* Removes the allocator's own frames from heap profiles, so that an allocation counts for the code that asked for
 * it. */
#ifndef PD_ALLOCATOR_FRAMES_H
#define PD_ALLOCATOR_FRAMES_H

#include "model/profile.h"

/* Shortens each stack to end at the allocator's caller. A stack that has only allocator frames is left as it is. */
void pd_drop_allocator_frames(struct pd_profile *profile);

#endif
