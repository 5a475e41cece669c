/* The test binary that a `go test` command builds, and the arguments and environment that it would get. */
#ifndef PD_GO_TEST_BINARY_H
#define PD_GO_TEST_BINARY_H

#include "record/profiler.h"

struct pd_go_binary {
    struct pd_launch launch; /* without the flags that profdiff sets */
    char *directory;         /* its package's; NULL for the command's own */
    char *benchtime;         /* as the user gave it, or NULL */
};

typedef PD_ARRAY(struct pd_go_binary) pd_go_binaries;

/* Whether the shell text has `go test` and then -bench in it. */
bool pd_is_go_benchmark(const char *command);

/* Runs the command so that it saves each package's test binary in `folder`, without starting it. If the command is
 * already a test binary, that is the only result. Release the binaries even after a failure. */
PD_MUST_CHECK bool pd_go_find_binaries(const struct pd_profiling *profiling, const char *folder,
                                       pd_go_binaries *binaries, struct pd_error *error);

void pd_go_binary_release(struct pd_go_binary *binary);

#endif
