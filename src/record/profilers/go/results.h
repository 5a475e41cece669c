/* What Go prints of its benchmarks:
 *
 *     BenchmarkParse-8 <tab> 1000 <tab> 52.3 ns/op <tab> 48 B/op <tab> 2 allocs/op */
#ifndef PD_GO_RESULTS_H
#define PD_GO_RESULTS_H

#include "base/error.h"
#include "base/text.h"

/* The cost of one operation, summed over all benchmarks. Go rounds each benchmark's bytes and allocations down. */
struct pd_go_results {
    size_t benchmarks;
    size_t miscounted; /* benchmarks that did not run the requested number of iterations */
    double time_ns;
    double bytes;
    double allocations;
    double quickest_ns;
    char quickest[128]; /* its name */
};

struct pd_go_results pd_go_parse_results(struct pd_text output, double iterations);

/* `100x` gives iterations, and `1m30s` a time. The other is 0. */
PD_MUST_CHECK bool pd_go_parse_benchtime(const char *text, double *iterations, double *time_ns, struct pd_error *error);

#endif
