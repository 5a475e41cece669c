/* CPU time for V8's sampler, which only knows wall time. The kernel's count of each JavaScript thread's CPU time is
 * read while the program runs, and what it grew by between two readings is shared among the samples between them. */
#ifndef PD_NODE_CLOCK_H
#define PD_NODE_CLOCK_H

#include "record/profiler.h"

/* Writes the script by which threads make themselves known, for `node --require`. */
PD_MUST_CHECK bool pd_node_clock_prepare(const struct pd_profiling *profiling, struct pd_error *error);

/* The caller frees it. */
char *pd_node_clock_script(const struct pd_profiling *profiling);

/* As pd_supervise, and then makes the times in each profile of the folder CPU times. */
PD_MUST_CHECK bool pd_node_clock_supervise(const struct pd_profiling *profiling, const struct pd_job *job,
                                           struct pd_job_result *result, struct pd_error *error);

#endif
