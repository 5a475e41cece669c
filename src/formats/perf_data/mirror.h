/* A root directory for `perf script --symfs`, with a link to the right binary at each recorded path. Without it, perf
 * would use whatever is at that path now, unless it has a build id to check. It also would not see the files given with
 * --binary. */
#ifndef PD_PERF_DATA_MIRROR_H
#define PD_PERF_DATA_MIRROR_H

#include "read/reading.h"
#include "symbols/addresses.h"

struct pd_perf_mirror {
    char *root; /* NULL if perf finds the right binaries by itself */
    PD_ARRAY(char *) made;
};

/* `mirror` starts zeroed. Warns about binaries that are left out. Remove the mirror even after a failure. */
PD_MUST_CHECK bool pd_perf_mirror_make(struct pd_perf_mirror *mirror, struct pd_reading *reading,
                                       const struct pd_addresses *addresses, const struct pd_symbol_search *search);
void pd_perf_mirror_remove(struct pd_perf_mirror *mirror);

#endif
