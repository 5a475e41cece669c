/* Samples cannot tell whether a function is called twice as often or became twice as slow. The source shows whether the
 * caller or the callee was edited. */
#ifndef PD_CAUSES_EDITED_H
#define PD_CAUSES_EDITED_H

#include "causes/groups.h"

/* If the blamed function was not edited, blames an edited callee or caller that could have produced the same
 * profile. */
void pd_blame_edited(struct pd_node_groups *groups, pd_id group);

#endif
