/* Runs one child at a time, times it, and leaves none of its descendants behind.
 *
 * While a supervisor exists, signals that would end the program are blocked. Such a signal stops the child and fails
 * the job, so that callers clean up as after any error. pd_supervisor_release then raises it. */
#ifndef PD_SUPERVISOR_H
#define PD_SUPERVISOR_H

#include <signal.h>

#include "record/children.h"
#include "recording/manifest.h"

struct pd_supervisor {
    void (*tick)(void *context); /* called a few times a second while a child runs; may be NULL */
    void *tick_context;
    int stop_signal;        /* 0 until one arrives */
    pd_buffer error_output; /* the end of the last job's standard error */
    bool blames_last_job;   /* a failure was that job's own, so its error output explains it */

    int signal_fd;
    sigset_t former_mask;
    pd_pids inherited; /* children that the process had before, as after a shell's `exec` */
};

/* A callback that polls a job while it runs. */
struct pd_observer {
    double (*look)(void *context); /* gives the nanoseconds until the next look; may be NULL */
    void *context;
};

struct pd_job {
    const char *name;             /* as messages call it: "the build" */
    const char *const *arguments; /* these three as in pd_process_plan */
    const char *const *environment;
    const char *directory;
    int output_fd;           /* 0 discards standard output */
    const char *output_path; /* a file for standard output, in place of `output_fd`; or NULL */
    bool mixes_output;       /* standard output goes with the error output */
    double timeout_ns;       /* 0 for none */
    struct pd_observer observer;
};

struct pd_job_result {
    int status; /* the exit status, or 128 plus the signal that ended it */
    int signal_number;
    struct pd_times times;
    double resident_bytes; /* the peak of the largest process; 0 unless that is clearly above our own */
    double blocked_ns;     /* unknown unless blocking.h measured it */
};

/* Release the supervisor even after a failure. */
PD_MUST_CHECK bool pd_supervisor_init(struct pd_supervisor *supervisor, struct pd_error *error);
void pd_supervisor_release(struct pd_supervisor *supervisor);

/* Reads the pending signals, and returns whether any signal so far has asked us to stop. */
bool pd_supervisor_is_stopped(struct pd_supervisor *supervisor);

/* Fails if the job did not start or was stopped, but not for its exit status. */
PD_MUST_CHECK bool pd_supervise(struct pd_supervisor *supervisor, const struct pd_job *job,
                                struct pd_job_result *result, struct pd_error *error);

/* Like pd_supervise, but also fails if the exit status is not 0. */
PD_MUST_CHECK bool pd_supervise_to_success(struct pd_supervisor *supervisor, const struct pd_job *job,
                                           struct pd_error *error);

/* The same, and returns the job's standard output without its last newline, or NULL on failure. The output is cut at
 * PATH_MAX bytes. The caller frees it. */
char *pd_supervise_for_answer(struct pd_supervisor *supervisor, struct pd_job job, struct pd_error *error);

/* Sets `error` to how the last job ended, and marks that job as the cause of the failure. */
void pd_blame_job(struct pd_supervisor *supervisor, const char *name, const struct pd_job_result *result,
                  struct pd_error *error);

double pd_monotonic_ns(void);
double pd_thread_cpu_ns(void);

#endif
