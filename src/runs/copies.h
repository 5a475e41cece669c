/* Telling a copy of a run from a repeat. A copy has no noise of its own, so it would confirm the noise of its twin. */
#ifndef PD_COPIES_H
#define PD_COPIES_H

#include "model/profile.h"

struct pd_fingerprint {
    struct pd_key content; /* the same however a file is packed */
    bool may_repeat;       /* exact counts, sizes and tiny profiles can come out the same in a true repeat */
};

/* `index` is the run's place in its file. */
struct pd_fingerprint pd_run_fingerprint(const struct pd_profile *run, size_t index, bool is_exact);

/* The runs of one side so far. A zeroed one is empty. */
struct pd_seen_runs {
    struct pd_table index;
    PD_ARRAY(const char *) paths;
};

/* The path of the earlier run that this one is a copy of, or NULL; then it keeps `path`.
 * One that may repeat is a copy only if its file says so: it is the same file, or has the same name but for a suffix
 * like `.gz`. */
const char *pd_find_original(struct pd_seen_runs *seen, struct pd_fingerprint fingerprint, const char *path);

void pd_seen_runs_release(struct pd_seen_runs *seen);

#endif
