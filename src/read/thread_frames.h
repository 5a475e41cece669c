/* Processes and threads that a producer wrote as a stack's first frames. */
#ifndef PD_THREAD_FRAMES_H
#define PD_THREAD_FRAMES_H

#include "model/profile.h"

bool pd_is_thread_frame(struct pd_text frame);

/* Takes them off the front of a folded stack, and gives the thread, or PD_EMPTY_CONTEXT. */
pd_context_id pd_take_thread_frames(struct pd_profile *profile, struct pd_text *stack);

#endif
