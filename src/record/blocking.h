/* Measures how long a job is blocked, which means that none of its threads is running or runnable. Wall time minus CPU
 * time would not do: it includes time that other programs got, and it misses waits in a job with several threads. */
#ifndef PD_BLOCKING_H
#define PD_BLOCKING_H

#include "record/supervisor.h"

/* As pd_supervise. It also fills in the result's `blocked_ns`, unless the kernel does not list children in /proc. */
PD_MUST_CHECK bool pd_supervise_with_blocking(struct pd_supervisor *supervisor, const struct pd_job *job,
                                              struct pd_job_result *result, struct pd_error *error);

#endif
