/* Splitting a function out, or no longer inlining it, adds the cost of calling it. Exact counts show that cost, but a
 * reviewer would not call it a regression. */
#ifndef PD_CALL_OVERHEAD_H
#define PD_CALL_OVERHEAD_H

#include "causes/groups.h"

/* Clears the verdict of each group whose rise is only call overhead, unless the overhead of all splits together is too
 * large. Returns the overhead that was excused, or 0 if it is too small to mention. */
double pd_excuse_call_overhead(struct pd_node_groups *groups);

#endif
