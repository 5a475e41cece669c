/* Tells a copy of a run from a new run. A copy agrees exactly with its original, so the tests would take noise for a
 * real change. */
#ifndef PD_COPIES_H
#define PD_COPIES_H

#include "model/profile.h"

struct pd_fingerprint {
    struct pd_key content; /* does not depend on the file's compression */
    bool may_repeat;       /* a new run could be identical: exact counts, sizes or a tiny profile */
};

/* `index` is the run's place in its file. */
struct pd_fingerprint pd_run_fingerprint(const struct pd_profile *run, size_t index, bool is_exact);

/* The runs of one side so far. A zeroed one is empty. */
struct pd_seen_runs {
    struct pd_table index;
    PD_ARRAY(const char *) paths;
};

/* Returns the path of the earlier run that this one is a copy of. If there is none, it remembers `path` and returns
 * NULL. A run with `may_repeat` is a copy only if it is the same file, or has the same name except for a suffix like
 * `.gz`. */
const char *pd_find_original(struct pd_seen_runs *seen, struct pd_fingerprint fingerprint, const char *path);

void pd_seen_runs_release(struct pd_seen_runs *seen);

#endif
