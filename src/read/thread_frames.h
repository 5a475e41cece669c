/* Recognises the processes and threads that some profilers write as the first frames of a stack. */
#ifndef PD_THREAD_FRAMES_H
#define PD_THREAD_FRAMES_H

#include "model/profile.h"

bool pd_is_thread_frame(struct pd_text frame);

/* Removes such frames from the front of a folded stack. Returns the thread's context, or PD_EMPTY_CONTEXT. */
pd_context_id pd_take_thread_frames(struct pd_profile *profile, struct pd_text *stack);

#endif
