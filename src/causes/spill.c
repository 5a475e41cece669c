#include "causes/spill.h"

/* How many frames up a JIT compiler is assumed to inline a function. */
enum { DEEPEST_INLINING = 4 };

/* Shares of a caller's change. A function can be the source of that change only if it changed by at least this much
 * below the caller, and this much in the whole run. */
static const double LEAST_BELOW = 0.1;
static const double LEAST_IN_ALL = 1.0 / 3;

/* A part of a set is a separate cause if its relative change is more than this many times the set's. */
static const double MOST_UNEVENNESS = 2;

/* For each other group: its change in the frames that may have been inlined into the function of `group`. */
static double *changes_below(const struct pd_node_groups *groups, const double *changes, pd_id group) {
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_set *set = pd_group_set(groups, group);
    double *below = PD_NEW(double, groups->all.count);
    uint32_t *reach = PD_NEW(uint32_t, sites->tree.nodes.count);
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        bool starts = set->callee == PD_NONE ? pd_node_frame(sites, parent) == set->frame
                                             : pd_node_frame(sites, node) == set->callee;
        reach[node] = starts ? DEEPEST_INLINING : reach[parent] - (reach[parent] > 0);
        if (reach[node] && groups->of_node[node] != group && pd_group_has_changed(groups, groups->of_node[node])) {
            below[groups->of_node[node]] += changes[node];
        }
    }
    free(reach);
    return below;
}

static pd_id source_of_inlined(const struct pd_node_groups *groups, const double *changes, pd_id group) {
    double *below = changes_below(groups, changes, group);
    double change = groups->all.items[group].test.estimate;
    pd_id source = PD_NONE;
    double largest = LEAST_IN_ALL;
    for (pd_id id = 0; id < groups->all.count; id++) {
        double share = groups->all.items[id].test.estimate / change;
        if (pd_group_set(groups, id)->kind == PD_SET_SELF && below[id] / change >= LEAST_BELOW && share > largest) {
            source = id;
            largest = share;
        }
    }
    free(below);
    return source;
}

bool pd_inlines_at_times(const struct pd_node_groups *groups) {
    const char *format = groups->charged->selection.study->sides[PD_HEAD].sum->format;
    return strcmp(format, "cpuprofile") == 0 || strcmp(format, "heapprofile") == 0;
}

/* The earlier group that `group` should be merged back into, or PD_NONE. An edit seldom changes a set evenly, so the
 * search often picks parts of a set after the set itself. A part stays separate only if it changed far more, or in the
 * other direction. */
static pd_id enclosing_change(const struct pd_node_groups *groups, const double *changes, pd_id group) {
    const struct pd_group *part = &groups->all.items[group];
    double *shares = PD_NEW(double, groups->all.count);
    for (pd_stack_id node = 1; node < pd_charged_nodes(groups->charged); node++) {
        if (groups->of_node[node] == group && groups->taken_from[node] != PD_NONE) {
            shares[groups->taken_from[node]] += changes[node] / part->test.estimate;
        }
    }
    pd_id found = PD_NONE;
    for (pd_id id = 0; id < group; id++) {
        const struct pd_group *whole = &groups->all.items[id];
        double growths = part->test.estimate / part->means[PD_BASE] / (whole->test.estimate / whole->means[PD_BASE]);
        bool is_alike = whole->test.estimate * part->test.estimate > 0 && !(fabs(growths) > MOST_UNEVENNESS);
        found = shares[id] > 0.5 && pd_group_has_changed(groups, id) && is_alike ? id : found;
    }
    free(shares);
    return found;
}

static pd_id find_source(const struct pd_node_groups *groups, const double *changes, pd_id group) {
    pd_id source = enclosing_change(groups, changes, group);
    if (source != PD_NONE || !pd_frame_is_own(&groups->charged->sites, pd_group_set(groups, group)->frame)) {
        return source;
    }
    return pd_inlines_at_times(groups) ? source_of_inlined(groups, changes, group) : PD_NONE;
}

void pd_merge_spill(struct pd_node_groups *groups) {
    double *changes = pd_node_changes(groups);
    for (pd_id id = (pd_id)groups->all.count; id-- > 0;) {
        pd_id source = pd_group_has_changed(groups, id) ? find_source(groups, changes, id) : PD_NONE;
        if (source != PD_NONE) {
            pd_merge_groups(groups, source, id);
        }
    }
    free(changes);
}
