/* Adds inputs to a store. They are read in parallel, and written in a few large transactions. */
#ifndef PD_TO_STORE_H
#define PD_TO_STORE_H

#include "runs/load.h"
#include "store/store.h"

struct pd_adding_plan {
    struct pd_set_source *source; /* its stretch and its detail are ignored */
    size_t selected_run;          /* of each file, from 1; 0 for all */
    bool ignores_source_maps;
    bool is_strict; /* after any warning, nothing is added */
    unsigned jobs;

    pd_words tags;      /* each passes pd_check_tag */
    const char *commit; /* in place of a recording's own; or NULL */
    bool has_time;
    int64_t time; /* in place of a recording's own, or of now */
};

struct pd_added_runs {
    size_t added;
    size_t known; /* the store had them already */
};

/* After a failure, the runs that `counts->added` includes stay in the store. */
PD_MUST_CHECK bool pd_add_to_store(struct pd_store *store, const struct pd_adding_plan *plan,
                                   struct pd_added_runs *counts, pd_warnings *warnings, struct pd_error *error);

#endif
