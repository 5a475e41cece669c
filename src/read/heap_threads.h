/* Counts of allocations repeat exactly even with threads, but what is live at one moment depends on their timing. */
#ifndef PD_HEAP_THREADS_H
#define PD_HEAP_THREADS_H

#include "model/profile.h"

/* Makes `peak` and `temporary` traced if the stacks show other threads that allocate enough to move the peak. The
 * profile's first metric is in bytes. */
void pd_allow_for_threads(struct pd_profile *profile);

#endif
