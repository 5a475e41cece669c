/* Checks the finished runs for problems with how they were recorded. */
#ifndef PD_REVIEW_H
#define PD_REVIEW_H

#include "record/recorder.h"

/* Means over the runs that were added. */
struct pd_mean_times {
    struct pd_times plain;
    struct pd_times profiled;
};
struct pd_mean_times pd_side_mean_times(const struct pd_recorded_side *side);

/* Adds warnings about the way of recording, such as broken stacks or high overhead. */
void pd_recorder_take_warnings(struct pd_recorder *recorder, pd_warnings *warnings);

/* Whether the first run shows that the default, DWARF, finds no callers in this program, as in Go and JIT code. */
bool pd_needs_frame_pointers(const struct pd_recorder *recorder, size_t index);

#endif
