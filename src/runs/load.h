/* From files to run sets. Files are read side by side and added in order, so few are in memory at once. */
#ifndef PD_LOAD_H
#define PD_LOAD_H

#include "model/estimate.h"
#include "runs/divisors.h"
#include "runs/run_set.h"
#include "runs/stretch.h"
#include "source/map_search.h"

/* Where one run set comes from. */
struct pd_set_source {
    pd_inputs inputs;
    double length_ns; /* of each run, whatever the files say; or 0 */
    struct pd_stretch stretch;
    struct pd_work_list work; /* its own; if that is empty, the plan's serves */
    struct pd_read_options options;
    struct pd_source_directories directories;
    const struct pd_input *typical; /* the input whose run is kept with its times; NULL for the first */
};

/* How the first source's files may fill two sets. */
enum pd_sharing {
    PD_OWN_FILES,
    PD_SPLIT_COLUMNS, /* they hold a run of each, as difffolded's do */
    PD_SHARED_RUNS,   /* each run goes into both */
};

struct pd_load_plan {
    const struct pd_set_source *sources;
    size_t set_count;
    enum pd_sharing sharing;
    enum pd_per per;
    struct pd_work_list work; /* for the runs of all sets that have no list, in order */
    bool wants_one_timed_run; /* a set gets only its first run, which must have times */
    bool keeps_timed_run;     /* a set gets its `timed_run`, if its runs have times */
    size_t selected_run;      /* of each file, from 1; 0 for all */
    const char *metric;       /* the one that was asked for, or NULL */
    const enum pd_kind *kind; /* NULL, or how the runs were measured, whatever their files say */
    bool ignores_source_maps;
    const struct pd_replacements *renames; /* of functions; or NULL */
    unsigned jobs;

    /* Like `options.detail`, these two keep what only some queries need, and would slow down all others. */
    bool keeps_thread_ids;
    const enum pd_split *estimates_stacks; /* NULL, or how each call graph is turned into stacks */
};

/* `sets` starts zeroed, and must be released even after a failure. */
PD_MUST_CHECK bool pd_load_run_sets(struct pd_run_set *sets, const struct pd_load_plan *plan, pd_warnings *warnings,
                                    struct pd_error *error);

#endif
