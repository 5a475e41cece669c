/* Finds the fewest sets whose change explains the whole change. It picks the significant set that holds the most change
 * in the least unchanged cost, takes that change out, and goes on until nothing is significant. */
#ifndef PD_SEARCH_H
#define PD_SEARCH_H

#include "causes/groups.h"

/* `speed` is NULL, or the one of the groups' noise. Its common factor is then made to follow what no cause explains.
 * Returns the largest rise of one function that may still hide in what is left. */
double pd_search(struct pd_node_groups *groups, struct pd_speed *speed);

#endif
