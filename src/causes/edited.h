/* Samples cannot tell a caller that calls twice from a callee that is twice as slow. The source can. */
#ifndef PD_CAUSES_EDITED_H
#define PD_CAUSES_EDITED_H

#include "causes/groups.h"

/* If the blamed function was not edited, passes the blame to an edited one that would have left the same profile. */
void pd_blame_edited(struct pd_node_groups *groups, pd_id group);

#endif
