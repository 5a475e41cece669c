#include "causes/groups.h"

struct pd_node_groups pd_node_groups_new(const struct pd_sets *sets, const struct pd_noise *noise,
                                         const bool *has_changed) {
    struct pd_node_groups groups = {sets->charged,
                                    sets,
                                    {*noise, *noise},
                                    .of_node = pd_ids_new(pd_charged_nodes(sets->charged)),
                                    .taken_from = pd_ids_new(pd_charged_nodes(sets->charged))};
    groups.noises[PD_SELF].false_alarm_rate = noise->parameters->self_set_false_alarm_rate;
    groups.noises[PD_TOTAL].false_alarm_rate = noise->parameters->subtree_false_alarm_rate;
    groups.noises[PD_SELF].is_for_causes = groups.noises[PD_TOTAL].is_for_causes = true;
    groups.noises[PD_SELF].tested_share = groups.noises[PD_TOTAL].tested_share = 0;
    PD_EACH (set, sets->all) {
        groups.noises[set->kind != PD_SET_SELF].tested_share += set->is_candidate ? set->size / noise->mean_total : 0;
    }
    groups.lenient = groups.noises[PD_SELF];
    groups.lenient.false_alarm_rate = INFINITY;
    groups.has_changed = has_changed;
    return groups;
}

void pd_node_groups_release(struct pd_node_groups *groups) {
    PD_RELEASE(groups->all);
    PD_RELEASE(groups->costs);
    free(groups->of_node);
    free(groups->taken_from);
}

void pd_node_groups_clear(struct pd_node_groups *groups) {
    groups->all.count = 0;
    for (size_t node = 0; node < pd_charged_nodes(groups->charged); node++) {
        groups->of_node[node] = PD_NONE;
    }
}

void pd_add_group(struct pd_node_groups *groups, pd_id set) {
    bool *members = PD_NEW(bool, pd_charged_nodes(groups->charged));
    pd_set_members(groups->sets, set, members);
    for (size_t node = 0; node < pd_charged_nodes(groups->charged); node++) {
        pd_id *group = &groups->of_node[node];
        if (members[node] &&
            (*group == PD_NONE || groups->sets->all.items[set].size < pd_group_set(groups, *group)->size)) {
            groups->taken_from[node] = *group;
            *group = (pd_id)groups->all.count;
        }
    }
    free(members);
    PD_PUSH(groups->all, (struct pd_group){set, .blamed = PD_NONE, .called_more = PD_NONE});
    groups->costs.count = 0;
    PD_EXTEND(groups->costs, groups->all.count * groups->charged->run_count);
    pd_sum_by_group(groups->charged, groups->of_node, groups->costs.items);
}

struct pd_test pd_test_set_costs(const struct pd_node_groups *groups, const struct pd_set *set, const double *costs,
                                 struct pd_summary *summary) {
    bool is_known = groups->has_changed && set->kind == PD_SET_SELF && set->frame < groups->charged->sites.row_count &&
                    groups->has_changed[set->frame];
    return pd_test_winsorised(is_known ? &groups->lenient : &groups->noises[set->kind != PD_SET_SELF], costs, summary);
}

static void test_group(struct pd_node_groups *groups, pd_id id) {
    struct pd_group *group = &groups->all.items[id];
    const double *costs = groups->costs.items + id * groups->charged->run_count;
    struct pd_summary summary;
    group->test = pd_test_set_costs(groups, pd_group_set(groups, id), costs, &summary);
    memcpy(group->means, summary.means, sizeof group->means);
    memcpy(group->raw, pd_summarise(costs, NULL, groups->charged->run_counts).means, sizeof group->raw);
}

void pd_test_groups(struct pd_node_groups *groups) {
    for (pd_id id = 0; id < groups->all.count; id++) {
        test_group(groups, id);
    }
}

void pd_merge_groups(struct pd_node_groups *groups, pd_id into, pd_id from) {
    size_t runs = groups->charged->run_count;
    for (size_t node = 0; node < pd_charged_nodes(groups->charged); node++) {
        groups->of_node[node] = groups->of_node[node] == from ? into : groups->of_node[node];
    }
    for (size_t run = 0; run < runs; run++) {
        groups->costs.items[into * runs + run] += groups->costs.items[from * runs + run];
        groups->costs.items[from * runs + run] = 0;
    }
    struct pd_test kept = groups->all.items[into].test;
    struct pd_test joined = groups->all.items[from].test;
    test_group(groups, into);
    test_group(groups, from);
    if (kept.estimate * joined.estimate > 0 && !pd_verdict_is_confirmed(groups->all.items[into].test.verdict)) {
        groups->all.items[into].test.verdict = pd_verdict_is_confirmed(joined.verdict) ? joined.verdict : kept.verdict;
    }
}

double *pd_node_changes(const struct pd_node_groups *groups) {
    double *changes = PD_NEW(double, pd_charged_nodes(groups->charged));
    PD_EACH (piece, groups->charged->pieces) {
        changes[piece->node] += pd_piece_change(groups, piece);
    }
    return changes;
}

bool pd_group_lacks_callers(const struct pd_node_groups *groups, pd_id group) {
    const struct pd_sites *sites = &groups->charged->sites;
    pd_id frame = pd_group_set(groups, group)->frame;
    return frame == pd_stand_in_frame(sites, PD_IN_LIBRARY) ||
           (frame < sites->row_count && !pd_frame_is_own(sites, frame));
}
