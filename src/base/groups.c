#include "base/groups.h"

void pd_groups_add(struct pd_groups *groups, struct pd_key key, pd_id id) {
    pd_id group = pd_table_intern(&groups->index, key, groups->last_members.count);
    if (group == groups->last_members.count) {
        PD_PUSH(groups->last_members, PD_NONE);
    }
    PD_PUSH(groups->members, (struct pd_group_member){id, groups->last_members.items[group]});
    groups->last_members.items[group] = (pd_id)groups->members.count - 1;
}

void pd_groups_get(const struct pd_groups *groups, size_t group, pd_ids *ids) {
    ids->count = 0;
    for (pd_id at = groups->last_members.items[group]; at != PD_NONE; at = groups->members.items[at].previous) {
        PD_PUSH(*ids, groups->members.items[at].id);
    }
}

void pd_groups_release(struct pd_groups *groups) {
    pd_table_release(&groups->index);
    PD_RELEASE(groups->last_members);
    PD_RELEASE(groups->members);
}
