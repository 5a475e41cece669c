/* Cuts a run down to a stretch, which is the time range that --from and --to select. */
#ifndef PD_STRETCH_H
#define PD_STRETCH_H

#include "base/error.h"
#include "model/profile.h"

/* Times count from the run's start. The range includes its beginning, but not its end. A zeroed one cuts nothing. */
struct pd_stretch {
    double from_ns;
    double to_ns;  /* 0 for the run's end */
    bool has_from; /* --from was given, perhaps as 0 */
};

static inline bool pd_stretch_cuts(struct pd_stretch stretch) {
    return stretch.has_from || stretch.to_ns > 0;
}

/* Fails unless all of the run's costs, except peaks, have timestamps. `name` and `need` are for the message. */
PD_MUST_CHECK bool pd_expect_times(const struct pd_profile *run, const char *name, const char *need,
                                   struct pd_error *error);

/* Removes the metrics that are peaks. Fails if `wanted`, which may be NULL, is one of them. */
PD_MUST_CHECK bool pd_leave_out_peaks(struct pd_profile *run, const char *wanted, const char *name,
                                      struct pd_error *error);

/* Takes over `run`, which has timestamps, and returns the part inside the range. A span that is partly inside counts in
 * proportion. The run's real length shrinks with its cost. */
struct pd_profile *pd_cut_to_stretch(struct pd_profile *run, struct pd_stretch stretch, bool keeps_times);

#endif
