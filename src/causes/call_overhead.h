/* Splitting a function out, or no longer inlining it, adds the cost of calling it. Exact counts show that, but a
 * reviewer would pass it. */
#ifndef PD_CALL_OVERHEAD_H
#define PD_CALL_OVERHEAD_H

#include "causes/groups.h"

/* Takes the verdicts of the groups whose rise is only that, and returns all such cost, unless it is too much in all. */
double pd_excuse_call_overhead(struct pd_node_groups *groups);

#endif
