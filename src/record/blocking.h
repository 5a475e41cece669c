/* Measures how long a job is blocked: none of its threads runs or is ready to. Wall time less CPU time would also count
 * the turns of other programs, and would miss the waits of a job with several threads. */
#ifndef PD_BLOCKING_H
#define PD_BLOCKING_H

#include "record/supervisor.h"

/* As pd_supervise. It also fills in the result's `blocked_ns`, unless the kernel does not list children in /proc. */
PD_MUST_CHECK bool pd_supervise_with_blocking(struct pd_supervisor *supervisor, const struct pd_job *job,
                                              struct pd_job_result *result, struct pd_error *error);

#endif
