/* Looks for the fewest sets that together explain the whole change. Among the significant sets, it picks the one with
 * the most change and the least unchanged cost. It removes that change, and repeats until no set is significant. */
#ifndef PD_SEARCH_H
#define PD_SEARCH_H

#include "causes/groups.h"

/* Adds a group for each set that it picks. `speed` is NULL, or the speed that the groups' noise points to. In that
 * case, the search updates its common factor from the cost that no group explains. Returns the largest rise of one
 * function that the remaining costs do not rule out. */
double pd_search(struct pd_node_groups *groups, struct pd_speed *speed);

#endif
