/* The call path that leads to a cause. */
#ifndef PD_CAUSE_PATH_H
#define PD_CAUSE_PATH_H

#include "causes/groups.h"

/* The longest chain of own callers that carries more than half of the group's change. It starts with the outermost
 * caller and ends with the blamed function. The caller releases it. */
pd_ids pd_path_to_blamed(const struct pd_node_groups *groups, pd_id group);

#endif
