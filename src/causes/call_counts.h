/* What counts of calls tell of a cause, where a format has them. */
#ifndef PD_CALL_COUNTS_H
#define PD_CALL_COUNTS_H

#include "causes/groups.h"

/* A function whose cost follows its calls is not to blame. Whoever calls it more is, unless that too only passes on
 * more calls. This moves the group's `blamed` up accordingly. */
void pd_blame_who_calls_more(const struct pd_node_groups *groups, struct pd_group *group);

/* Whether a subtree is known to be called, and to call, about as often as before. Its change then lies deeper. Picking
 * it would also be unsafe, since a call graph can only estimate how deeper costs divide among callers. */
bool pd_has_level_calls(const struct pd_node_groups *groups, const struct pd_set *set,
                        const struct pd_summary *summary);

#endif
