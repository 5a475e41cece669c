/* Child processes. Arguments go to the program as they are; no shell sees them. */
#ifndef PD_PROCESS_H
#define PD_PROCESS_H

#include <sys/types.h>

#include "base/buffer.h"

struct pd_process_plan {
    const char *const *arguments;   /* ends with NULL; the first is looked up on the PATH */
    const char *const *environment; /* NAME=VALUE sets a variable, and NAME unsets it. Ends with NULL; or NULL */
    const char *directory;          /* NULL for the current one */
    int output_fd;                  /* 0 discards standard output */
    int error_fd;                   /* 0 discards standard error */
    bool own_group;                 /* lead a new process group, so that one signal reaches all descendants */
    struct pd_text input;           /* all of standard input */
};

/* Environment settings for running perf. The user's perf configuration could reverse stacks, and debuginfod would fetch
 * symbols from the network. */
#define PD_PERF_DEFAULTS "PERF_CONFIG=/dev/null", "DEBUGINFOD_URLS="

PD_MUST_CHECK bool pd_process_start(const struct pd_process_plan *plan, pid_t *child, struct pd_error *error);

/* The exit status, or 128 plus the signal that ended the child. */
int pd_process_wait(pid_t child);

/* Runs a program to its end, and appends its standard output. Returns its exit status, or -1 if it could not start. If
 * the status is not 0, `error` has the first line of its standard error. */
int pd_process_capture(struct pd_process_plan plan, pd_buffer *output, struct pd_error *error);

#endif
