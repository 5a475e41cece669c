/* The pstats files of Python 3.15's sampler (Lib/profiling/sampling/pstats_collector.py). They have an entry for each
 * line that was running, not for each function, and their counts are samples. */
#ifndef PD_PSTATS_SAMPLED_H
#define PD_PSTATS_SAMPLED_H

#include "model/profile.h"

/* The only item of the key that marks such a file. */
#define PD_PSTATS_SAMPLED_MARK "__sampled__"

/* Converts `entries`, which was read as if it came from cProfile, into a sampled profile. Frees `entries`. */
struct pd_profile *pd_pstats_as_sampled(struct pd_profile *entries);

#endif
