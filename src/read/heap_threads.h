/* Even with threads, allocation counts are the same in every run. But which allocations are live at one moment depends
 * on the threads' timing. */
#ifndef PD_HEAP_THREADS_H
#define PD_HEAP_THREADS_H

#include "model/profile.h"

/* Marks the metrics `peak` and `temporary` as PD_KIND_TRACED (not exact) if threads other than the main one allocate
 * enough to change the peak. The profile's first metric must be in bytes. */
void pd_allow_for_threads(struct pd_profile *profile);

#endif
