#include "causes/trades.h"

/* Of a rise. A scope must hold most of it, and may leave little of it unpaid. */
static const double MOST = 2.0 / 3;
static const double LITTLE = 1.0 / 3;
static const double LEAST_CARRIED = 0.05;

/* Of the run. Under a caller that holds more, any two changes would meet. */
static const double WIDEST_CALLER = 0.75;

/* The stacks through some functions, within which a rise may be paid for. */
struct scope {
    struct pd_node_groups *groups;
    pd_id rise;
    double *changes; /* by node */
    bool *has_frame; /* by frame */
    pd_id *inside;   /* by node: 0, or PD_NONE outside */
};

static size_t frame_count(const struct pd_node_groups *groups) {
    return groups->charged->sites.row_count + PD_STAND_IN_COUNT;
}

/* Also empties `has_frame` for the next scope. */
static void fill_scope(struct scope *scope) {
    const struct pd_sites *sites = &scope->groups->charged->sites;
    scope->inside[PD_ROOT] = PD_NONE;
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        scope->inside[node] =
            scope->has_frame[pd_node_frame(sites, node)] ? 0 : scope->inside[pd_node_parent(sites, node)];
    }
    memset(scope->has_frame, 0, frame_count(scope->groups) * sizeof(bool));
}

static bool is_fall(const struct pd_group *group) {
    return group->test.verdict != PD_NO_EVIDENCE && group->test.estimate < 0;
}

/* `inside` is by group: its change within the scope. The union goes by the name of the largest change in it. */
static void merge_with_falls(struct scope *scope, const double *inside) {
    struct pd_node_groups *groups = scope->groups;
    pd_id largest = scope->rise;
    for (pd_id id = 0; id < groups->all.count; id++) {
        largest = is_fall(&groups->all.items[id]) && fabs(inside[id]) > fabs(inside[largest]) ? id : largest;
    }
    double unpaid = groups->all.items[scope->rise].test.estimate;
    if (largest != scope->rise) {
        unpaid += inside[largest];
        pd_merge_groups(groups, largest, scope->rise);
    }
    for (pd_id id = 0; id < groups->all.count && unpaid > 0; id++) {
        if (id != largest && is_fall(&groups->all.items[id]) && inside[id] < 0) {
            unpaid += inside[id];
            pd_merge_groups(groups, largest, id);
        }
    }
}

static bool settle_within(struct scope *scope, double widest) {
    struct pd_node_groups *groups = scope->groups;
    struct pd_test *rise = &groups->all.items[scope->rise].test;
    double *inside = PD_NEW(double, groups->all.count);
    for (pd_stack_id node = 1; node < pd_charged_nodes(groups->charged); node++) {
        if (scope->inside[node] != PD_NONE && groups->of_node[node] != PD_NONE) {
            inside[groups->of_node[node]] += scope->changes[node];
        }
    }
    double paid = 0;
    for (pd_id id = 0; id < groups->all.count; id++) {
        paid -= is_fall(&groups->all.items[id]) ? fmin(0, inside[id]) : 0;
    }
    double *costs = PD_NEW(double, groups->charged->run_count);
    pd_sum_by_group(groups->charged, scope->inside, costs);
    struct pd_summary summary;
    struct pd_test whole = pd_test_set_costs(groups, PD_SET_TOTAL, costs, &summary);
    bool can_settle =
        inside[scope->rise] >= MOST * rise->estimate && summary.size <= widest * groups->noises->mean_total;
    bool is_paid = can_settle && paid > MOST * rise->estimate;
    bool is_level =
        can_settle && whole.estimate < LITTLE * rise->estimate && whole.estimate + whole.margin < rise->estimate;
    if (is_paid) {
        merge_with_falls(scope, inside);
    } else if (is_level) {
        rise->verdict = PD_NO_EVIDENCE;
    }
    free(costs);
    free(inside);
    return is_paid || is_level;
}

/* Adds the direct callers, or callees, through which a fair part of the rise goes. */
static void add_neighbours(struct scope *scope, pd_id frame, bool are_callers) {
    const struct pd_node_groups *groups = scope->groups;
    const struct pd_sites *sites = &groups->charged->sites;
    pd_id *neighbours = pd_ids_new(sites->tree.nodes.count); /* by node: at the innermost call on its way */
    struct pd_tally carried = pd_tally_new(frame_count(groups));
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        bool is_call = pd_node_frame(sites, are_callers ? node : parent) == frame;
        neighbours[node] = is_call ? pd_node_frame(sites, are_callers ? parent : node) : neighbours[parent];
        if (neighbours[node] != PD_NONE && groups->of_node[node] == scope->rise) {
            pd_tally_add(&carried, neighbours[node], scope->changes[node]);
        }
    }
    PD_EACH (neighbour, carried.touched) {
        double least = (are_callers ? LEAST_CARRIED : MOST) * groups->all.items[scope->rise].test.estimate;
        scope->has_frame[*neighbour] = carried.sums[*neighbour] >= least;
    }
    pd_tally_release(&carried);
    free(neighbours);
}

static bool settle(struct scope *scope) {
    const struct pd_node_groups *groups = scope->groups;
    pd_id frame = pd_group_set(groups, scope->rise)->frame;
    if (!pd_frame_is_own(&groups->charged->sites, frame)) {
        /* Cost without a known caller may have come from anywhere. */
        memset(scope->inside, 0, pd_charged_nodes(groups->charged) * sizeof(pd_id));
        return settle_within(scope, INFINITY);
    }
    scope->has_frame[frame] = true;
    fill_scope(scope);
    if (settle_within(scope, INFINITY)) {
        return true;
    }
    add_neighbours(scope, frame, false);
    fill_scope(scope);
    if (settle_within(scope, INFINITY)) {
        return true;
    }
    add_neighbours(scope, frame, true);
    fill_scope(scope);
    return settle_within(scope, WIDEST_CALLER);
}

void pd_settle_trades(struct pd_node_groups *groups) {
    size_t node_count = pd_charged_nodes(groups->charged);
    struct scope scope = {groups, 0, PD_NEW(double, node_count), PD_NEW(bool, frame_count(groups)),
                          pd_ids_new(node_count)};
    PD_EACH (piece, groups->charged->pieces) {
        scope.changes[piece->node] += pd_piece_change(groups, piece);
    }
    for (; scope.rise < groups->all.count; scope.rise++) {
        const struct pd_test *test = &groups->all.items[scope.rise].test;
        if (test->verdict != PD_NO_EVIDENCE && test->estimate > 0) {
            settle(&scope);
        }
    }
    free(scope.changes);
    free(scope.has_frame);
    free(scope.inside);
}
