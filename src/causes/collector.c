#include "causes/collector.h"

#include "causes/parts.h"

/* A function is suspected of making the garbage if its cost of allocating changed by at least this share of the
 * collector's change. */
static const double LEAST_ALLOCATOR_SHARE = 0.2;

bool pd_group_is_collector(const struct pd_node_groups *groups, pd_id group) {
    return pd_group_set(groups, group)->frame == pd_stand_in_frame(&groups->charged->sites, PD_IN_COLLECTOR);
}

/* The own function whose cost of allocating changed most in the group's direction, or rose most in the whole run if
 * `group` is PD_NONE. The row is PD_NONE if that change is too small. */
static struct pd_part find_allocator(const struct pd_node_groups *groups, pd_id group, double collector_change) {
    pd_parts parts = pd_split_group(groups, group, PD_BY_ALLOCATING);
    bool is_likely = parts.count && parts.items[0].change / collector_change >= LEAST_ALLOCATOR_SHARE;
    struct pd_part found = is_likely ? parts.items[0] : (struct pd_part){PD_NONE};
    PD_RELEASE(parts);
    return found;
}

static bool shows_allocation(const struct pd_node_groups *groups) {
    pd_parts parts = pd_split_group(groups, PD_NONE, PD_BY_ALLOCATING);
    bool shows = parts.count > 0;
    PD_RELEASE(parts);
    return shows;
}

pd_id pd_charge_collector(struct pd_node_groups *groups, double *change) {
    pd_id collector = 0;
    while (collector < groups->all.count && !pd_group_is_collector(groups, collector)) {
        collector++;
    }
    if (collector == groups->all.count || groups->all.items[collector].test.verdict == PD_NO_EVIDENCE) {
        return PD_NONE;
    }
    *change = groups->all.items[collector].test.estimate;
    pd_id best = PD_NONE;
    double most = 0;
    pd_id companion = PD_NONE;
    size_t companions = 0;
    for (pd_id id = 0; id < groups->all.count; id++) {
        const struct pd_test *test = &groups->all.items[id].test;
        bool goes_along = id != collector && pd_verdict_is_confirmed(test->verdict) && test->estimate * *change > 0;
        double allocated = goes_along ? fabs(find_allocator(groups, id, *change).change) : 0;
        best = allocated > most ? id : best;
        most = fmax(most, allocated);
        companion = goes_along ? id : companion;
        companions += goes_along;
    }
    /* Where no stack shows who allocates, the only other change is the best guess. */
    if (companions == 1 && !shows_allocation(groups) &&
        groups->all.items[companion].test.estimate / *change >= LEAST_ALLOCATOR_SHARE) {
        best = companion;
    }
    if (best != PD_NONE) {
        pd_merge_groups(groups, best, collector);
    }
    return best;
}

pd_id pd_likely_allocator(const struct pd_node_groups *groups, double collector_change) {
    return find_allocator(groups, PD_NONE, collector_change).row;
}
