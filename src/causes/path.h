/* The way from the start of the program to a cause. */
#ifndef PD_CAUSE_PATH_H
#define PD_CAUSE_PATH_H

#include "causes/groups.h"

/* The longest chain of own callers that holds more than half of the group's change, outermost first, and then the
 * function that it blames. The caller releases it. */
pd_ids pd_path_to_blamed(const struct pd_node_groups *groups, pd_id group);

#endif
