/* Saves the files that a profiler wrote as a run's profiles. Each is read first, so a damaged one is never kept. */
#ifndef PD_COLLECT_H
#define PD_COLLECT_H

#include "base/warnings.h"
#include "model/metric.h"
#include "record/profiler.h"
#include "recording/writer.h"

/* What the profiles so far have shown. A zeroed one has seen none. */
struct pd_profile_summary {
    enum pd_kind kind; /* of the default metric, as is the unit */
    enum pd_unit unit;
    double cost;            /* these three only for a profiler that unwinds native stacks */
    double unrooted_cost;   /* on stacks that do not reach the start of their thread */
    double callerless_cost; /* on stacks of one frame */
    double peak_bytes;      /* the highest of any process and run; 0 unless the default metric is a peak */
    bool has_jvm;           /* in native frames */
    pd_warnings warnings;   /* warnings that reading the saved profiles would not give again */
};

/* Adds to `run` each file in the profiling's folder that holds any cost. There may be none. */
PD_MUST_CHECK bool pd_collect_profiles(struct pd_profile_summary *summary, const struct pd_profiler *profiler,
                                       const struct pd_profiling *profiling, const struct pd_recording *recording,
                                       struct pd_recorded_run *run, struct pd_error *error);

#endif
