/* Many stored runs as a bounded number. A pool is the runs of one host in one window of time, or of a few hosts, and
 * stands for their mean. The differences between pools are the noise that verdicts need. */
#ifndef PD_STORE_POOLS_H
#define PD_STORE_POOLS_H

#include "store/catalog.h"

struct pd_pools {
    pd_ids entries; /* of the catalog, each run once, pool by pool */
    pd_ids ends;    /* of each pool in `entries` */
};

/* Up to `most` runs are each a pool, in the catalog's order. More than `most` pools come only of more than `most`
 * classes of runs, since those cannot be added up. */
struct pd_pools pd_pool_runs(const struct pd_catalog *catalog, size_t most);
void pd_pools_release(struct pd_pools *pools);

#endif
