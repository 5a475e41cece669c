/* The Go benchmarks that a command runs, with a fixed number of iterations. */
#ifndef PD_GO_BENCHMARKS_H
#define PD_GO_BENCHMARKS_H

#include "record/profilers/go/results.h"
#include "record/profilers/go/test_binary.h"

/* The `state` of a pd_profiling under the go profiler. */
struct pd_go_benchmarks {
    char *scratch;
    struct pd_go_binary binary;
    double iterations;
    struct pd_go_results results; /* from the trial run at first, and then from the last unprofiled execution */
    double untimed_ns;            /* of that execution, outside the benchmarks' timers */
    double waiting_share;         /* of the timers' time, in which no thread was ready to run */
};

/* Builds each side's benchmarks and gives them a trial run. The test binary then replaces the target's command. */
PD_MUST_CHECK bool pd_go_prepare_sides(struct pd_profiling *profilings, size_t count, struct pd_error *error);
void pd_go_benchmarks_free(void *state);

/* Rounds to two significant digits, so that counts derived from noisy timings usually come out the same. */
double pd_go_round_count(double count);

/* A list of allocated flags for the test binary. The functions below take ownership of them. */
#define PD_GO_FLAGS(...) ((char *const[]){__VA_ARGS__, NULL})
char *pd_go_iterations_flag(double iterations);

void pd_go_add_command(pd_string_list *words, const struct pd_go_binary *binary, char *const *flags);

/* Runs the test binary once, outside the recorder's unprofiled and profiled executions. Go prints failures on standard
 * output, so after a failure that output is shown with the error. */
PD_MUST_CHECK bool pd_go_execute(const struct pd_profiling *profiling, const struct pd_go_binary *binary,
                                 char *const *flags, struct pd_go_results *results, double *wall_ns,
                                 struct pd_error *error);

#endif
