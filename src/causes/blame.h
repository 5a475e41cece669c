/* Which function to name for a group's change. */
#ifndef PD_BLAME_H
#define PD_BLAME_H

#include "causes/groups.h"

/* Sets `blamed` and `called_more` in each group that has a verdict, and merges those that blame one function. */
void pd_blame_groups(struct pd_node_groups *groups);

#endif
