/* Reading a recording through `perf script`. */
#ifndef PD_PERF_DATA_EXTERNAL_H
#define PD_PERF_DATA_EXTERNAL_H

#include "read/reading.h"

struct pd_perf_script_plan {
    const char *input;
    const char *reason; /* what the recording holds that only perf can read */
    const char *root;   /* the directory for --symfs, or NULL */
    bool ran_on_this_kernel;
};

/* Replaces the reading's profile, and warns that perf did the reading. */
PD_MUST_CHECK bool pd_perf_read_through_script(struct pd_reading *reading, struct pd_perf_script_plan plan);

#endif
