/* The profile of a benchmark's operations alone.
 *
 * Go's profiles also hold what its timer leaves out: the start, the setup before ResetTimer, and a trial round. All of
 * that is the same in a brief execution, so the difference between the two is the further operations. */
#ifndef PD_GO_OPERATIONS_H
#define PD_GO_OPERATIONS_H

#include "record/profilers/go/results.h"
#include "recording/manifest.h"

/* The paths of two profiles, of which the first has so many more operations. */
struct pd_go_pair {
    const char *longer;
    const char *brief;
    double operations;
};

/* What the plain execution showed. */
struct pd_go_totals {
    const struct pd_go_results *printed;
    enum pd_clock clock;
    double waiting_share; /* of the wall time */
};

/* Writes one pprof file, with the CPU samples and the allocations of `cpu.operations` operations. The allocations add
 * up to what Go printed. `untimed_share` gets the part of the profiled bytes that Go did not count. */
PD_MUST_CHECK bool pd_go_write_operations(const char *path, struct pd_go_pair cpu, struct pd_go_pair memory,
                                          struct pd_go_totals totals, double *untimed_share, struct pd_error *error);

#endif
