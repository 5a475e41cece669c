/* From workloads to saved runs: checks out and builds those that name a commit, then records all in turns. */
#ifndef PD_MEASURE_H
#define PD_MEASURE_H

#include "record/recorder.h"

/* Measures the workloads that were given to pd_recorder_add, and adds to `warnings`. It removes every worktree that it
 * makes. After a failure, the recordings hold the runs that were finished. */
PD_MUST_CHECK bool pd_measure(struct pd_recorder *recorder, pd_warnings *warnings, struct pd_error *error);

/* Checks the workload's commit out, and builds it. Remove the worktree even after a failure. */
PD_MUST_CHECK bool pd_build_revision(struct pd_recorder *recorder, const struct pd_workload *workload,
                                     struct pd_worktree *worktree, struct pd_error *error);

#endif
