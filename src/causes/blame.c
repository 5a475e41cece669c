#include "causes/blame.h"

#include "causes/call_counts.h"
#include "causes/collector.h"
#include "causes/edited.h"
#include "causes/parts.h"
#include "causes/spill.h"

enum { MOST_WRAPPERS = 64 };

/* Shares of a group's cost or change. */
static const double LEAST_WRAPPED = 0.9;  /* a function is a wrapper if one callee holds this much of both */
static const double MOST_STEADY = 0.15;   /* a change is even if less of the cost than this stayed about the same */
static const double LEAST_INLINED = 0.25; /* a callee with this much of the change may be inlined in the rest */

/* The row of the largest part, if it holds more than `least_share` of the group's change. Otherwise PD_NONE. */
static pd_id leading_row(const struct pd_node_groups *groups, pd_id id, enum pd_parting parting, double least_share) {
    pd_parts parts = pd_split_group(groups, id, parting);
    bool leads = parts.count && parts.items[0].change / groups->all.items[id].test.estimate > least_share;
    pd_id row = leads ? parts.items[0].row : PD_NONE;
    PD_RELEASE(parts);
    return row;
}

/* How a group's cost divides between one function's self cost and its callees. */
struct division {
    pd_id only_callee; /* the callee that holds nearly all of the cost and the change, or PD_NONE */
    bool is_even;      /* all parts changed alike, as if the function were called more or less often */
};

static struct division divide(const struct pd_node_groups *groups, pd_id id, pd_id frame) {
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_group *group = &groups->all.items[id];
    pd_id *callees = pd_adjacent_frames(sites, frame, false);
    struct pd_tally changes = pd_tally_new(pd_frame_count(sites));
    double *bases = PD_NEW(double, pd_frame_count(sites));
    PD_EACH (piece, groups->charged->pieces) {
        if (groups->of_node[piece->node] == id) {
            pd_id callee = callees[piece->node] == PD_NONE ? frame : callees[piece->node];
            pd_tally_add(&changes, callee, pd_piece_change(groups, piece) / group->test.estimate);
            bases[callee] += piece->side == PD_BASE ? piece->cost / group->raw[PD_BASE] : 0;
        }
    }
    struct division division = {PD_NONE};
    double steady = 0;
    PD_EACH (callee, changes.touched) {
        division.only_callee =
            *callee != frame && changes.sums[*callee] >= LEAST_WRAPPED && bases[*callee] >= LEAST_WRAPPED
                ? *callee
                : division.only_callee;
        steady += changes.sums[*callee] < bases[*callee] / 3 ? bases[*callee] : 0;
    }
    division.is_even = steady < MOST_STEADY;
    free(bases);
    pd_tally_release(&changes);
    free(callees);
    return division;
}

/* Follows a chain of wrappers down to the function that does the work. If that function changed unevenly, the edit is
 * in it, so it is returned. An even change suggests that the wrapper calls it more often. That guess is not made under
 * a filter, which can make any function look like a wrapper. */
static pd_id unwrap(const struct pd_node_groups *groups, pd_id id, pd_id wrapper) {
    pd_id frame = wrapper;
    for (int depth = 0; depth < MOST_WRAPPERS; depth++) {
        struct division division = divide(groups, id, frame);
        if (division.only_callee == PD_NONE) {
            return division.is_even && !pd_query_filters(&groups->charged->selection.study->query) ? wrapper : frame;
        }
        frame = division.only_callee;
    }
    return wrapper;
}

/* The kept function under `root` whose self cost holds a large part of the change, or else `root`. The rest of the
 * change may come from the same function, inlined into `root`. */
static pd_id inlined_callee(const struct pd_node_groups *groups, pd_id id, pd_id root) {
    pd_parts leaves = pd_split_group(groups, id, PD_BY_LEAF);
    pd_id found = root;
    for (size_t i = leaves.count; i-- > 0;) {
        struct pd_part leaf = leaves.items[i];
        bool is_large = leaf.change / groups->all.items[id].test.estimate >= LEAST_INLINED;
        found = is_large && leaf.row != root && groups->charged->sites.roles[leaf.row].is_kept ? leaf.row : found;
    }
    PD_RELEASE(leaves);
    return found;
}

static void blame(struct pd_node_groups *groups, pd_id id) {
    const struct pd_sites *sites = &groups->charged->sites;
    const struct pd_set *set = pd_group_set(groups, id);
    struct pd_group *group = &groups->all.items[id];
    group->blamed = leading_row(groups, id, PD_BY_NEWCOMER, 0.5);
    if (group->blamed != PD_NONE) {
        return;
    }
    if (set->frame >= sites->row_count) {
        group->blamed =
            leading_row(groups, id, pd_group_is_collector(groups, id) ? PD_BY_COLLECTOR : PD_BY_LEAF, -INFINITY);
        return;
    }
    group->blamed = set->kind == PD_SET_SELF ? set->frame : unwrap(groups, id, set->frame);
    if (set->kind == PD_SET_TOTAL && pd_inlines_at_times(groups)) {
        group->blamed = inlined_callee(groups, id, group->blamed);
    }
    group->called_more = group->blamed == set->frame ? set->callee : PD_NONE;
    pd_blame_who_calls_more(groups, group);
}

/* Groups in libraries without known callers count as one cause if they changed in the same direction. Nothing shows
 * that different callers are responsible. */
static bool blame_the_same(const struct pd_node_groups *groups, pd_id a, pd_id b) {
    bool are_alike = groups->all.items[a].test.estimate * groups->all.items[b].test.estimate > 0;
    return groups->all.items[a].blamed == groups->all.items[b].blamed ||
           (are_alike && pd_group_lacks_callers(groups, a) && pd_group_lacks_callers(groups, b));
}

void pd_blame_groups(struct pd_node_groups *groups) {
    for (pd_id id = 0; id < groups->all.count; id++) {
        if (!pd_group_has_changed(groups, id)) {
            continue;
        }
        blame(groups, id);
        pd_blame_edited(groups, id);
        for (pd_id earlier = 0; earlier < id; earlier++) {
            if (pd_group_has_changed(groups, earlier) && blame_the_same(groups, earlier, id)) {
                pd_merge_groups(groups, earlier, id);
                if (pd_group_lacks_callers(groups, earlier)) {
                    groups->all.items[earlier].blamed = leading_row(groups, earlier, PD_BY_LEAF, -INFINITY);
                }
                break;
            }
        }
    }
}
