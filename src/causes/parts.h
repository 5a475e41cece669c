/* A group's change, split up by where its cost was really spent. */
#ifndef PD_PARTS_H
#define PD_PARTS_H

#include "causes/groups.h"

struct pd_part {
    pd_id row;
    double change;
};

typedef PD_ARRAY(struct pd_part) pd_parts;

enum pd_parting {
    PD_BY_LEAF,
    PD_BY_RUNNING_LEAF, /* without garbage collection that ran apart from the user's code, as is the next */
    PD_BY_LIBRARY,      /* the function by which the user's code entered it */
    PD_BY_COLLECTOR,    /* the outermost function of that garbage collection */
    PD_BY_NEWCOMER,     /* a function that only one side has */
    PD_BY_ALLOCATING    /* the own function that asked for memory */
};

/* Largest first, in the direction of the group's change. PD_NONE stands for all cost, and for a rise. Release them. */
pd_parts pd_split_group(const struct pd_node_groups *groups, pd_id group, enum pd_parting parting);

double pd_sum_parts(const pd_parts *parts);
double pd_change_in_row(const pd_parts *parts, pd_id row);

#endif
