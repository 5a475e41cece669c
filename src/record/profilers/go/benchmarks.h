/* The benchmarks that a command runs, with their iterations fixed. */
#ifndef PD_GO_BENCHMARKS_H
#define PD_GO_BENCHMARKS_H

#include "record/profilers/go/results.h"
#include "record/profilers/go/test_binary.h"

/* The state of a profiling. */
struct pd_go_benchmarks {
    char *scratch;
    struct pd_go_binary binary;
    double iterations;
    struct pd_go_results results; /* of the trial, and then of the last plain execution */
    double untimed_ns;            /* of that execution, outside the benchmarks' timers */
    double waiting_share;         /* of the timers' time, in which no thread was ready to run */
};

/* Builds and tries each side's, and makes their binary the target's command. */
PD_MUST_CHECK bool pd_go_prepare_sides(struct pd_profiling *profilings, size_t count, struct pd_error *error);
void pd_go_benchmarks_free(void *state);

/* To two digits, so that counts which come from measurements seldom differ. */
double pd_go_round_count(double count);

/* Allocated flags for the binary, which the functions below take over. */
#define PD_GO_FLAGS(...) ((char *const[]){__VA_ARGS__, NULL})
char *pd_go_iterations_flag(double iterations);

void pd_go_add_command(pd_string_list *words, const struct pd_go_binary *binary, char *const *flags);

/* An execution besides the recorder's two. Go prints failures on standard output, so that explains one. */
PD_MUST_CHECK bool pd_go_execute(const struct pd_profiling *profiling, const struct pd_go_binary *binary,
                                 char *const *flags, struct pd_go_results *results, double *wall_ns,
                                 struct pd_error *error);

#endif
