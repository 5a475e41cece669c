/* The order of a catalog's versions. */
#ifndef PD_STORE_VERSIONS_H
#define PD_STORE_VERSIONS_H

#include "store/catalog.h"

/* Puts the commits that this repository has in git's order, parents first. Other versions keep their places. */
void pd_order_versions_by_git(struct pd_catalog *catalog);

/* Keeps `count` versions from `first` on, and drops the others with their entries. */
void pd_keep_versions(struct pd_catalog *catalog, size_t first, size_t count);

#endif
