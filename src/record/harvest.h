/* From the files that a profiler left to a run's saved profiles. Each is read first, so a damaged one is never kept. */
#ifndef PD_HARVEST_H
#define PD_HARVEST_H

#include "base/warnings.h"
#include "model/metric.h"
#include "record/profiler.h"
#include "record/store.h"

/* What the profiles so far have shown. A zeroed one has seen none. */
struct pd_harvest {
    enum pd_kind kind; /* of the default metric, as is the unit */
    enum pd_unit unit;
    double cost;          /* these two only for a profiler that follows frame pointers */
    double unrooted_cost; /* on stacks that do not reach the start of their thread */
    pd_warnings warnings; /* about what the saved profiles can no longer tell */
};

/* Adds to `run` each file in the profiling's folder that holds any cost. There may be none. */
PD_MUST_CHECK bool pd_harvest_run(struct pd_harvest *harvest, const struct pd_profiler *profiler,
                                  const struct pd_profiling *profiling, const struct pd_store *store,
                                  struct pd_recorded_run *run, struct pd_error *error);

#endif
