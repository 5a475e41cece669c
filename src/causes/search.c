#include "causes/search.h"

#include "causes/call_counts.h"
#include "causes/common_factor.h"

enum { MOST_PICKS = 100 };

/* Of sets that explain a change equally well, the simpler is the likelier cause. */
static const double PREFERENCES[] = {[PD_SET_SELF] = 1.1, [PD_SET_TOTAL] = 1, [PD_SET_CALL] = 0.9};

struct search {
    struct pd_node_groups *groups;
    bool can_rescale;  /* see has_plain_totals. If false, only self sets are picked, as they do not overlap */
    float *weights[2]; /* by side, then by node: the factor that removes the picked changes */
    double *residuals; /* by set, then by run: the costs times those weights */
    bool *is_picked;   /* by set */
};

/* The G statistic of two counts against their mean. */
static double g_statistic(const struct pd_summary *summary) {
    double mean = (summary->sizes[PD_BASE] + summary->sizes[PD_HEAD]) / 2;
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        sum += summary->sizes[side] > 0 ? 2 * summary->sizes[side] * log(summary->sizes[side] / mean) : 0;
    }
    return sum;
}

static int compare_frames(const struct pd_charged *charged, pd_id left, pd_id right) {
    bool are_rows = left < charged->sites.row_count && right < charged->sites.row_count;
    return are_rows ? pd_row_compare(charged->selection.study, left, right) : PD_ORDER(left, right);
}

/* Breaks a tie by depth and then by function, so that the order of the input does not decide. */
static bool wins_tie(const struct pd_sets *sets, pd_id challenger, pd_id holder) {
    const struct pd_set *a = &sets->all.items[challenger];
    const struct pd_set *b = &sets->all.items[holder];
    int order = PD_ORDER(a->depth, b->depth);
    order = order ? order : compare_frames(sets->charged, a->frame, b->frame);
    return (order ? order : compare_frames(sets->charged, a->callee, b->callee)) < 0;
}

static pd_id pick(const struct search *search) {
    const struct pd_sets *sets = search->groups->sets;
    pd_id best = PD_NONE;
    double best_score = 0;
    for (pd_id id = 0; id < sets->all.count; id++) {
        const struct pd_set *set = &sets->all.items[id];
        if (!set->is_candidate || search->is_picked[id] || (!search->can_rescale && set->kind != PD_SET_SELF)) {
            continue;
        }
        struct pd_summary summary;
        const double *costs = search->residuals + id * sets->charged->run_count;
        if (!pd_may_have_changed(search->groups->noises, costs) ||
            pd_test_set_costs(search->groups, set, costs, &summary).verdict == PD_NO_EVIDENCE ||
            (set->kind != PD_SET_SELF && pd_has_level_calls(search->groups, set, &summary))) {
            continue;
        }
        double score = g_statistic(&summary) * PREFERENCES[set->kind];
        bool is_tie = best != PD_NONE && fabs(score - best_score) <= 1e-4 * best_score;
        if (best == PD_NONE || (is_tie ? wins_tie(sets, id, best) : score > best_score)) {
            best = id;
            best_score = score;
        }
    }
    return best;
}

/* Removes each group's change by scaling its costlier side down to the other side. Scaling up would fail where the
 * cheaper side is 0. */
static void update_residuals(struct search *search) {
    const struct pd_node_groups *groups = search->groups;
    size_t count = pd_charged_nodes(groups->charged);
    /* Each new common factor shifts all weights a little. Steps that small are skipped to save time. */
    double least_step = groups->noises->parameters->least_spread / 10;
    float *steps[] = {PD_NEW(float, count), PD_NEW(float, count)};
    for (int side = 0; side < 2; side++) {
        for (size_t node = 0; node < count; node++) {
            pd_id group = groups->of_node[node];
            const double *means = group == PD_NONE || !search->can_rescale ? NULL : groups->all.items[group].means;
            double weight = means && means[side] > means[!side] ? means[!side] / means[side] : 1;
            double step = weight - search->weights[side][node];
            steps[side][node] = fabs(step) > least_step ? (float)step : 0;
            search->weights[side][node] += steps[side][node];
        }
    }
    pd_add_to_sets(groups->sets, steps, search->residuals);
    free(steps[PD_BASE]);
    free(steps[PD_HEAD]);
}

static void pick_all(struct search *search, struct pd_speed *speed) {
    struct pd_node_groups *groups = search->groups;
    pd_node_groups_clear(groups);
    memset(search->is_picked, 0, groups->sets->all.count * sizeof(bool));
    if (speed && pd_memory_sways_speed(groups->charged)) {
        pd_refit_common_factor(groups, speed);
    }
    update_residuals(search);
    for (pd_id set = pick(search); set != PD_NONE && groups->all.count < MOST_PICKS; set = pick(search)) {
        search->is_picked[set] = true;
        pd_add_group(groups, set);
        pd_test_groups(groups);
        if (speed) {
            pd_refit_common_factor(groups, speed);
            pd_test_groups(groups);
        }
        update_residuals(search);
    }
}

static double largest_upper_bound(const struct search *search) {
    const struct pd_sets *sets = search->groups->sets;
    double largest = 0;
    for (pd_id id = 0; id < sets->all.count && sets->all.items[id].kind == PD_SET_SELF; id++) {
        struct pd_summary summary;
        struct pd_test test = pd_test_set_costs(search->groups, &sets->all.items[id],
                                                search->residuals + id * sets->charged->run_count, &summary);
        largest = fmax(largest, test.estimate + test.margin);
    }
    return largest;
}

double pd_search(struct pd_node_groups *groups, struct pd_speed *speed) {
    const struct pd_charged *charged = groups->charged;
    size_t set_count = groups->sets->all.count;
    struct search search = {groups,
                            pd_run_costs(charged->selection.study, charged->selection.metric)->has_plain_totals,
                            {PD_NEW(float, pd_charged_nodes(charged)), PD_NEW(float, pd_charged_nodes(charged))},
                            PD_NEW(double, set_count * charged->run_count),
                            PD_NEW(bool, set_count)};
    pick_all(&search, speed);
    if (speed && pd_follow_steady_groups(groups, speed)) {
        pick_all(&search, NULL);
    }
    double bound = largest_upper_bound(&search);
    free(search.weights[PD_BASE]);
    free(search.weights[PD_HEAD]);
    free(search.residuals);
    free(search.is_picked);
    return bound;
}
