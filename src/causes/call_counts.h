/* Uses call counts, where the format has them, to find the function that is responsible for a change. */
#ifndef PD_CALL_COUNTS_H
#define PD_CALL_COUNTS_H

#include "causes/groups.h"

/* A function that costs more only because it is called more is not to blame. This moves the group's `blamed` up to the
 * caller that makes the extra calls, and further up if that caller is itself called more. The same goes for fewer
 * calls. */
void pd_blame_who_calls_more(const struct pd_node_groups *groups, struct pd_group *group);

/* Whether the set's function is known to be called, and to call others, about as often as before. The change then lies
 * deeper. Picking the set would also be unsafe, since a call graph can only estimate how deeper costs divide among
 * callers. */
bool pd_has_level_calls(const struct pd_node_groups *groups, const struct pd_set *set,
                        const struct pd_summary *summary);

#endif
