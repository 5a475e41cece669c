/* Cutting a run down to a stretch of its time. */
#ifndef PD_STRETCH_H
#define PD_STRETCH_H

#include "base/error.h"
#include "model/profile.h"

/* Counted from the run's start. It holds its beginning, and not its end. A zeroed one is no cut. */
struct pd_stretch {
    double from_ns;
    double to_ns;  /* 0 for the run's end */
    bool has_from; /* which may be 0 */
};

static inline bool pd_stretch_cuts(struct pd_stretch stretch) {
    return stretch.has_from || stretch.to_ns > 0;
}

/* Fails unless all of the run's costs but its peaks came with times. `name` and `need` are for the message. */
PD_MUST_CHECK bool pd_expect_times(const struct pd_profile *run, const char *name, const char *need,
                                   struct pd_error *error);

/* Removes the metrics that are peaks. Fails if `wanted`, which may be NULL, is one of them. */
PD_MUST_CHECK bool pd_leave_out_peaks(struct pd_profile *run, const char *wanted, const char *name,
                                      struct pd_error *error);

/* Takes over `run`, which has times, and gives what lies inside. A span counts for its part, and the real length
 * shrinks with the cost. */
struct pd_profile *pd_cut_to_stretch(struct pd_profile *run, struct pd_stretch stretch, bool keeps_times);

#endif
