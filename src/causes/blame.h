/* Chooses the function to name for each group's change. See "Which function is named" in docs/causes.md. */
#ifndef PD_BLAME_H
#define PD_BLAME_H

#include "causes/groups.h"

/* Sets `blamed` and `called_more` in each group that has a verdict, and merges those that blame one function. */
void pd_blame_groups(struct pd_node_groups *groups);

#endif
