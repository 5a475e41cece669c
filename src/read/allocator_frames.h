/* An allocation belongs to the code that asked for it, so heap profiles lose the allocator's own frames. */
#ifndef PD_ALLOCATOR_FRAMES_H
#define PD_ALLOCATOR_FRAMES_H

#include "model/profile.h"

/* Shortens each stack to the allocator's caller. A stack that is the allocator's alone stays whole. */
void pd_drop_allocator_frames(struct pd_profile *profile);

#endif
