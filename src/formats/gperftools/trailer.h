/* The text after a gperftools profile's records, which says what their addresses mean. */
#ifndef PD_GPERFTOOLS_TRAILER_H
#define PD_GPERFTOOLS_TRAILER_H

#include "read/address_stacks.h"

/* Both read the rest of the source. Before the call, the profile's stacks hold ids in `recorded`, whose offsets are the
 * raw addresses. Afterwards they hold frames. */
void pd_gperftools_name_by_memory_map(struct pd_reading *reading, const struct pd_addresses *recorded);
void pd_gperftools_name_by_java_methods(struct pd_reading *reading, const struct pd_addresses *recorded);

#endif
