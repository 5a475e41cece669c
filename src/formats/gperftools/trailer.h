/* The text after a gperftools profile's records, which says what their addresses mean. */
#ifndef PD_GPERFTOOLS_TRAILER_H
#define PD_GPERFTOOLS_TRAILER_H

#include "read/address_stacks.h"

/* Both take the rest of the source. The profile's stacks hold ids of `recorded`, whose offsets are the addresses as
 * written, and hold frames afterwards. */
void pd_gperftools_name_by_memory_map(struct pd_reading *reading, const struct pd_addresses *recorded);
void pd_gperftools_name_by_java_methods(struct pd_reading *reading, const struct pd_addresses *recorded);

#endif
