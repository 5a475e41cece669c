/* Loads files into run sets. Files are read in parallel and added in order, so few are in memory at once. */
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
    struct pd_work_list work; /* if this is empty, the plan's list is used */
    struct pd_read_options options;
    struct pd_source_directories directories;
    const struct pd_input *typical; /* the input whose run is kept with its times; NULL for the first */
};

/* Whether each set has its own files, or the first source's files fill both sets. */
enum pd_sharing {
    PD_OWN_FILES,
    PD_SPLIT_COLUMNS, /* each file holds a run of each set, as difffolded's output does */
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

    /* Like `options.detail`, these two ask for data that only some queries need. Keeping it always would slow down the
     * others. */
    bool keeps_thread_ids;
    const enum pd_split *estimates_stacks; /* NULL, or how each call graph is turned into stacks */
};

/* `sets` starts zeroed, and must be released even after a failure. */
PD_MUST_CHECK bool pd_load_run_sets(struct pd_run_set *sets, const struct pd_load_plan *plan, pd_warnings *warnings,
                                    struct pd_error *error);

#endif
