/* Ids, gathered into groups by a key. A zeroed one is empty. */
#ifndef PD_GROUPS_H
#define PD_GROUPS_H

#include "base/table.h"

struct pd_groups {
    struct pd_table index;
    pd_ids last_members; /* by group */
    PD_ARRAY(struct pd_group_member {
        pd_id id;
        pd_id previous;
    })
    members;
};

void pd_groups_add(struct pd_groups *groups, struct pd_key key, pd_id id);

/* Groups are numbered in order of first appearance. */
static inline size_t pd_groups_count(const struct pd_groups *groups) {
    return groups->last_members.count;
}

/* Replaces the content of `ids` with the group's members, the most recently added first. */
void pd_groups_get(const struct pd_groups *groups, size_t group, pd_ids *ids);

void pd_groups_release(struct pd_groups *groups);

#endif
