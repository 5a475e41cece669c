/* Splits a group's change into parts, one for each function. enum pd_parting says which function a piece counts for. */
#ifndef PD_PARTS_H
#define PD_PARTS_H

#include "causes/groups.h"

struct pd_part {
    pd_id row;
    double change;
};

typedef PD_ARRAY(struct pd_part) pd_parts;

enum pd_parting {
    PD_BY_LEAF,         /* the function that was running */
    PD_BY_RUNNING_LEAF, /* the same, but without garbage collection that has no own frame on its stack */
    PD_BY_LIBRARY,      /* the library function that the user's code called, also without such collection */
    PD_BY_COLLECTOR,    /* only such garbage collection, by its outermost library function */
    PD_BY_NEWCOMER,     /* the own function that only one side has */
    PD_BY_ALLOCATING    /* the own function that asked for memory */
};

/* Returns the parts, largest first in the direction of the group's change. If `group` is PD_NONE, it splits the change
 * of the whole run, with the largest rise first. The caller releases the parts. */
pd_parts pd_split_group(const struct pd_node_groups *groups, pd_id group, enum pd_parting parting);

double pd_sum_parts(const pd_parts *parts);
double pd_change_in_row(const pd_parts *parts, pd_id row);

#endif
