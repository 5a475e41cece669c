/* --store-query: the user's SQL, with `{KEY}` standing for a selector's value. */
#ifndef PD_STORE_OWN_QUERY_H
#define PD_STORE_OWN_QUERY_H

#include "store/store.h"

struct pd_queried_run {
    char *name;
    pd_buffer folded; /* its stacks as folded text, after pd_wire_compress */
};

typedef PD_ARRAY(struct pd_queried_run) pd_queried_runs;

/* The caller owns the runs, even after a failure. */
PD_MUST_CHECK bool pd_run_own_query(const struct pd_store_settings *settings, const char *selector,
                                    pd_queried_runs *runs, struct pd_error *error);

#endif
