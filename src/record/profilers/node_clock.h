/* CPU time for V8's sampler, which only knows wall time. While the program runs, we poll the kernel's CPU time for each
 * JavaScript thread. The increase between two readings is divided among the samples taken between them. */
#ifndef PD_NODE_CLOCK_H
#define PD_NODE_CLOCK_H

#include "record/profiler.h"

/* Writes the script for `node --require` with which each JavaScript thread tells us its kernel thread. */
PD_MUST_CHECK bool pd_node_clock_prepare(const struct pd_profiling *profiling, struct pd_error *error);

/* The path of that script. The caller frees it. */
char *pd_node_clock_script(const struct pd_profiling *profiling);

/* As pd_supervise, and then rewrites each profile in the folder to use CPU time. */
PD_MUST_CHECK bool pd_node_clock_supervise(const struct pd_profiling *profiling, const struct pd_job *job,
                                           struct pd_job_result *result, struct pd_error *error);

#endif
