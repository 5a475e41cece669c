/* Reduces many stored runs to a limited number of pools, each of which is read as the mean of its runs. A pool holds
 * the runs of one host in one window of time, or of a few hosts. The tests estimate the noise from the differences
 * between pools. */
#ifndef PD_STORE_POOLS_H
#define PD_STORE_POOLS_H

#include "store/catalog.h"

struct pd_pools {
    pd_ids entries; /* indexes into the catalog, pool by pool; each run appears once */
    pd_ids ends;    /* where each pool ends in `entries` */
};

/* With at most `most` runs, each run is its own pool, in the catalog's order. There are more than `most` pools only if
 * there are more than `most` classes, since runs of different classes cannot be added up. */
struct pd_pools pd_pool_runs(const struct pd_catalog *catalog, size_t most);
void pd_pools_release(struct pd_pools *pools);

#endif
