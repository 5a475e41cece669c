/* Rewrites the samples of a .cpuprofile so that its clock is the thread's CPU time. */
#ifndef PD_NODE_SAMPLES_H
#define PD_NODE_SAMPLES_H

#include "base/array.h"
#include "base/error.h"

struct pd_cpu_reading {
    double time_ns; /* on the monotonic clock, which is V8's too */
    double cpu_ns;  /* since the thread started */
};

typedef PD_ARRAY(struct pd_cpu_reading) pd_cpu_readings;

/* There is at least one reading, and they are in order. Idle samples are left out. A damaged file is left as it is, for
 * its reader to report. */
PD_MUST_CHECK bool pd_retime_cpuprofile(const char *path, const pd_cpu_readings *readings, struct pd_error *error);

#endif
