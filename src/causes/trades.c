#include "causes/trades.h"

/* Shares of a rise. */
static const double MOST = 2.0 / 3; /* the scope must hold this much of the rise, and its savings must pay this much */
static const double LITTLE = 1.0 / 3;     /* a scope that rose by less than this counts as unchanged */
static const double LEAST_CARRIED = 0.05; /* a caller must carry this much to be in the scope of callers */

/* A share of the run. Callers that cost more than this would make any two changes look related. */
static const double WIDEST_CALLER = 0.75;

/* A scope is the stacks that pass through certain functions. Savings within it can pay for the group `rise`. */
struct scope {
    struct pd_node_groups *groups;
    const struct pd_sites *sites;
    pd_id rise;
    double *changes;         /* by node */
    double *library_changes; /* by node: the part of it that was spent in libraries */
    bool *has_frame;         /* by frame: whether it is one of those functions */
    bool *is_near;           /* by frame: whether it is one of them, or a direct callee of one */
    pd_id *inside;           /* by node: 0 inside the scope and PD_NONE outside, for pd_sum_by_group */
    bool is_of_callers;
};

static void fill_scope(struct scope *scope) {
    const struct pd_sites *sites = scope->sites;
    memcpy(scope->is_near, scope->has_frame, pd_frame_count(sites) * sizeof(bool));
    scope->inside[PD_ROOT] = PD_NONE;
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        scope->inside[node] = scope->has_frame[pd_node_frame(sites, node)] ? 0 : scope->inside[parent];
        scope->is_near[pd_node_frame(sites, node)] |=
            parent != PD_ROOT && scope->has_frame[pd_node_frame(sites, parent)];
    }
}

static bool is_fall(const struct pd_node_groups *groups, pd_id group) {
    return pd_group_has_changed(groups, group) && groups->all.items[group].test.estimate < 0;
}

/* Each group's change within the scope. Stacks that break off in a library do not show their caller. The scope gets the
 * same share of their savings as it has of the savings in libraries with known callers. */
static double *changes_inside(const struct scope *scope) {
    const struct pd_node_groups *groups = scope->groups;
    double *inside = PD_NEW(double, groups->all.count);
    double library_inside = 0;
    double library_falls = 0;
    for (pd_stack_id node = 1; node < scope->sites->tree.nodes.count; node++) {
        bool is_inside = scope->inside[node] != PD_NONE;
        if (is_inside && groups->of_node[node] != PD_NONE) {
            inside[groups->of_node[node]] += scope->changes[node];
        }
        if (pd_frame_is_own(scope->sites, pd_node_frame(scope->sites, node))) {
            library_inside += is_inside ? scope->library_changes[node] : 0;
            library_falls += scope->library_changes[node] < 0 ? scope->library_changes[node] : 0;
        }
    }
    for (pd_id id = 0; id < groups->all.count && library_inside < 0; id++) {
        if (is_fall(groups, id) && pd_group_lacks_callers(groups, id) && inside[id] == 0) {
            inside[id] = groups->all.items[id].test.estimate * library_inside / library_falls;
        }
    }
    return inside;
}

/* Merges the rise with the groups that pay for it, largest payment first, until nothing of it is left. `payments` is by
 * group. In each merge, the group with the larger change gives the name. */
static void merge_with_falls(struct scope *scope, const double *payments) {
    struct pd_node_groups *groups = scope->groups;
    pd_id rise = scope->rise;
    while (groups->all.items[rise].test.estimate > 0) {
        pd_id largest = PD_NONE;
        for (pd_id id = 0; id < groups->all.count; id++) {
            bool pays = id != rise && is_fall(groups, id) && payments[id] > 0;
            largest = pays && (largest == PD_NONE || payments[id] > payments[largest]) ? id : largest;
        }
        if (largest == PD_NONE) {
            return;
        }
        bool leads = -groups->all.items[largest].test.estimate > groups->all.items[rise].test.estimate;
        pd_merge_groups(groups, leads ? largest : rise, leads ? rise : largest);
        rise = leads ? largest : rise;
    }
}

static bool settle_within(struct scope *scope) {
    struct pd_node_groups *groups = scope->groups;
    struct pd_test *rise = &groups->all.items[scope->rise].test;
    double *payments = changes_inside(scope);
    bool holds_rise = payments[scope->rise] >= MOST * rise->estimate;
    double paid = 0;
    double unrelated = 0; /* savings so far below the callers that the rise cannot have caused them */
    for (pd_id id = 0; id < groups->all.count; id++) {
        double fall = is_fall(groups, id) ? fmax(0, -payments[id]) : 0;
        bool is_far = scope->is_of_callers && !scope->is_near[pd_group_set(groups, id)->frame] &&
                      !pd_group_lacks_callers(groups, id);
        payments[id] = is_far ? 0 : fall;
        *(is_far ? &unrelated : &paid) += fall;
    }
    double *costs = PD_NEW(double, groups->charged->run_count);
    pd_sum_by_group(groups->charged, scope->inside, costs);
    struct pd_summary summary;
    struct pd_test whole = pd_test_set_costs(groups, &(struct pd_set){PD_SET_TOTAL}, costs, &summary);
    double left = whole.estimate + unrelated;
    bool can_settle =
        holds_rise && !(scope->is_of_callers && summary.size > WIDEST_CALLER * groups->noises->mean_total);
    /* Under the callers, savings that do not pay for all of the rise are a separate change. Both are reported. */
    bool is_paid = can_settle && paid > MOST * rise->estimate &&
                   (!scope->is_of_callers || pd_reaches(paid + rise->margin, rise->estimate));
    /* The scope of callers gets the full margin of error, because more unrelated changes can happen in it. */
    double doubt = scope->is_of_callers ? whole.margin : whole.margin / 2;
    bool is_level = can_settle && left < LITTLE * rise->estimate && left + doubt < rise->estimate &&
                    (!scope->is_of_callers || left <= whole.margin);
    if (is_paid) {
        merge_with_falls(scope, payments);
    } else if (is_level) {
        rise->verdict = PD_NO_EVIDENCE;
    }
    free(costs);
    free(payments);
    return is_paid || is_level;
}

/* Tries the scope of the direct callers, or callees, of `frame` that carry enough of the rise. */
static bool settle_with_neighbours(struct scope *scope, pd_id frame, bool are_callers) {
    const struct pd_node_groups *groups = scope->groups;
    pd_id *neighbours = pd_adjacent_frames(scope->sites, frame, are_callers);
    double *carried = PD_NEW(double, pd_frame_count(scope->sites));
    for (pd_stack_id node = 1; node < scope->sites->tree.nodes.count; node++) {
        if (neighbours[node] != PD_NONE && groups->of_node[node] == scope->rise) {
            carried[neighbours[node]] += scope->changes[node];
        }
    }
    double least = (are_callers ? LEAST_CARRIED : MOST) * groups->all.items[scope->rise].test.estimate;
    for (size_t each = 0; each < pd_frame_count(scope->sites); each++) {
        scope->has_frame[each] = carried[each] >= least;
    }
    free(carried);
    free(neighbours);
    scope->is_of_callers = are_callers;
    fill_scope(scope);
    return settle_within(scope);
}

static void settle(struct scope *scope) {
    pd_id frame = pd_group_set(scope->groups, scope->rise)->frame;
    bool has_callers = frame < scope->sites->row_count && scope->sites->roles[frame].is_kept;
    /* Cost without a known caller may have come from anywhere, so its scope is the whole run. */
    memset(scope->has_frame, !has_callers, pd_frame_count(scope->sites) * sizeof(bool));
    scope->has_frame[frame] = true;
    scope->is_of_callers = false;
    fill_scope(scope);
    if (!settle_within(scope) && has_callers && !settle_with_neighbours(scope, frame, false)) {
        settle_with_neighbours(scope, frame, true);
    }
}

void pd_settle_trades(struct pd_node_groups *groups) {
    const struct pd_sites *sites = &groups->charged->sites;
    size_t node_count = sites->tree.nodes.count;
    struct scope scope = {groups,
                          sites,
                          0,
                          pd_node_changes(groups),
                          PD_NEW(double, node_count),
                          PD_NEW(bool, pd_frame_count(sites)),
                          PD_NEW(bool, pd_frame_count(sites)),
                          pd_ids_new(node_count)};
    PD_EACH (piece, groups->charged->pieces) {
        scope.library_changes[piece->node] += piece->library == PD_NONE ? 0 : pd_piece_change(groups, piece);
    }
    for (; scope.rise < groups->all.count; scope.rise++) {
        if (pd_group_has_changed(groups, scope.rise) && groups->all.items[scope.rise].test.estimate > 0) {
            settle(&scope);
        }
    }
    free(scope.changes);
    free(scope.library_changes);
    free(scope.has_frame);
    free(scope.is_near);
    free(scope.inside);
}
