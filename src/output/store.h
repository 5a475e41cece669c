/* What a store holds, in each style. */
#ifndef PD_OUTPUT_STORE_H
#define PD_OUTPUT_STORE_H

#include "output/listing.h"
#include "store/catalog.h"

/* Both list the newest version first. The table has one row for a version's runs with the same tags and format. JSON
 * and CSV have one row for each run. */
void pd_write_store_table(const struct pd_listing *listing, const struct pd_catalog *catalog);
void pd_write_store_data(const struct pd_listing *listing, const struct pd_catalog *catalog);

#endif
