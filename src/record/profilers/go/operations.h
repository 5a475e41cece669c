/* The profile of a benchmark's operations alone.
 *
 * Go's profiles also hold what its timer leaves out: start-up, the setup before ResetTimer, and a trial round. A brief
 * execution with very few iterations has all of that too. So subtracting its profile leaves only the extra
 * operations. */
#ifndef PD_GO_OPERATIONS_H
#define PD_GO_OPERATIONS_H

#include "record/profilers/go/results.h"
#include "recording/manifest.h"

/* The paths of two profiles. `longer` ran `operations` more operations than `brief`. */
struct pd_go_pair {
    const char *longer;
    const char *brief;
    double operations;
};

/* What the unprofiled execution measured. */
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
