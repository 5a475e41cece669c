#include "analysis/explanation.h"

#include "base/number.h"

static const double MOST = 0.5;
static const double LEAST_PART_OF_CAUSE = 0.2;

struct caller_order {
    const struct pd_study *study;
    double direction;
};

static int largest_first(const void *left, const void *right, void *context) {
    const struct caller_order *order = context;
    const struct pd_caller_change *a = left;
    const struct pd_caller_change *b = right;
    int by_size = PD_ORDER(b->delta * order->direction, a->delta * order->direction);
    return by_size ? by_size : pd_row_compare(order->study, a->row, b->row);
}

void pd_change_by_caller(const struct pd_comparison *comparison, pd_id row, pd_caller_changes *callers) {
    callers->count = 0;
    double sum = 0;
    PD_EACH_LINK (id, comparison->links.callers, row) {
        const struct pd_link *link = &comparison->links.all.items[*id];
        double delta = pd_difference(link->entry[PD_BASE], link->entry[PD_HEAD]);
        if (fabs(delta) > 0) {
            PD_PUSH(*callers, (struct pd_caller_change){link->caller, delta});
            sum += delta;
        }
    }
    struct caller_order order = {comparison->study, sum < 0 ? -1 : 1};
    pd_sort(callers->items, callers->count, sizeof *callers->items, largest_first, &order);
}

/* Some of a function's cost on its way up one side's stacks. */
struct climber {
    pd_id stack;
    pd_id side;
    double weight; /* its part of the net change */
};

typedef PD_ARRAY(struct climber) climbers;

static pd_id caller_of(const struct pd_study *study, struct climber climber) {
    const struct pd_side *side = &study->sides[climber.side];
    pd_id parent = side->sum->stacks.nodes.items[climber.stack].parent;
    return parent == PD_ROOT ? PD_NONE : side->row_of[pd_profile_leaf_function(side->sum, parent)];
}

/* The caller that holds most of the weight, and its share of `change`. `held` is by row, and all 0 between calls. */
static pd_id heaviest_caller(const struct pd_study *study, const climbers *all, double change, double *held,
                             double *share) {
    PD_EACH (climber, *all) {
        if (caller_of(study, *climber) != PD_NONE) {
            held[caller_of(study, *climber)] += climber->weight / change;
        }
    }
    pd_id best = PD_NONE;
    *share = MOST + 1e-9;
    PD_EACH (climber, *all) {
        pd_id caller = caller_of(study, *climber);
        if (caller != PD_NONE) {
            if (held[caller] > *share ||
                (held[caller] == *share && best != PD_NONE && pd_row_compare(study, caller, best) < 0)) {
                best = caller;
                *share = held[caller];
            }
            held[caller] = 0;
        }
    }
    return best;
}

static void climb_stacks(const struct pd_study *study, climbers *all, double *held, struct pd_path *path) {
    double change = 0;
    double size = 0;
    PD_EACH (climber, *all) {
        change += climber->weight;
        size += fabs(climber->weight);
    }
    while (fabs(change) > 1e-9 * size && !path->is_cut) {
        double share;
        pd_id caller = heaviest_caller(study, all, change, held, &share);
        if (caller == PD_NONE) {
            return;
        }
        size_t kept = 0;
        PD_EACH (climber, *all) {
            if (caller_of(study, *climber) == caller) {
                climber->stack = study->sides[climber->side].sum->stacks.nodes.items[climber->stack].parent;
                all->items[kept++] = *climber;
            }
        }
        all->count = kept;
        path->is_cut = path->rows.count == PD_LONGEST_PATH;
        if (!path->is_cut) {
            PD_PUSH(path->rows, caller);
            path->share = share;
        }
    }
}

/* Where self and total moved apart, it is the self cost that needs explaining. */
static bool follows_self(const struct pd_row_change *change) {
    const struct pd_finding *findings = change->findings;
    return findings[PD_SELF].verdict != PD_NO_EVIDENCE &&
           findings[PD_TOTAL].estimate / findings[PD_SELF].estimate < MOST;
}

static void find_stack_paths(const struct pd_comparison *comparison, struct pd_path *paths) {
    const struct pd_study *study = comparison->study;
    climbers *starts = PD_NEW(climbers, study->rows.count);
    for (pd_id side = 0; side < 2; side++) {
        const struct pd_profile *sum = study->sides[side].sum;
        struct pd_slice slice = {sum, study->metrics.items[comparison->metric].ids[side], NULL};
        double *costs[] = {[PD_SELF] = pd_stack_costs(slice, false), [PD_TOTAL] = pd_stack_costs(slice, true)};
        pd_id *outermost = pd_outermost_stacks(sum);
        double factor = (side == PD_HEAD ? 1 / comparison->common_factor : -1) / (double)study->sides[side].runs;
        for (pd_id stack = 1; stack < sum->stacks.nodes.count; stack++) {
            pd_id row = study->sides[side].row_of[pd_profile_leaf_function(sum, stack)];
            if (row == PD_NONE || !paths[row].rows.count) {
                continue;
            }
            enum pd_cost_part part = follows_self(&comparison->changes[row]) ? PD_SELF : PD_TOTAL;
            if (part == PD_SELF || outermost[stack] == stack) {
                PD_PUSH(starts[row], (struct climber){outermost[stack], side, costs[part][stack] * factor});
            }
        }
        free(costs[PD_SELF]);
        free(costs[PD_TOTAL]);
        free(outermost);
    }
    double *held = PD_NEW(double, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        climb_stacks(study, &starts[row], held, &paths[row]);
        PD_RELEASE(starts[row]);
    }
    free(held);
    free(starts);
}

static bool is_on_path(const struct pd_path *path, pd_id row) {
    PD_EACH (member, path->rows) {
        if (*member == row) {
            return true;
        }
    }
    return false;
}

/* Edges do not say which of a function's callers a change further down belongs to. A sole caller takes all of it;
 * several are taken to share it as they share the function's own change. */
static pd_id next_caller(const struct pd_comparison *comparison, const struct pd_path *path, double carried,
                         double *share) {
    pd_id best = PD_NONE;
    double largest = 0;
    double sum = 0;
    size_t count = 0;
    PD_EACH_LINK (id, comparison->links.callers, PD_LAST(path->rows)) {
        const struct pd_link *link = &comparison->links.all.items[*id];
        double part = pd_net_change(comparison, link->entry[PD_BASE], link->entry[PD_HEAD]) / carried;
        if (is_on_path(path, link->caller)) {
            continue;
        }
        if (!count++ || part > largest) {
            best = link->caller;
            largest = part;
        }
        sum += part;
    }
    *share = count == 1 ? 1 : fmin(1, largest / sum);
    return count == 1 || sum > MOST ? best : PD_NONE;
}

static void climb_graph(const struct pd_comparison *comparison, struct pd_path *path) {
    const struct pd_finding *findings = comparison->changes[path->rows.items[0]].findings;
    double change = isnan(findings[PD_TOTAL].estimate) ? findings[PD_SELF].estimate : findings[PD_TOTAL].estimate;
    while (fabs(change) > 0 && !path->is_cut) {
        double share;
        pd_id caller = next_caller(comparison, path, change * path->share, &share);
        if (caller == PD_NONE || !(path->share * share > MOST + 1e-9)) {
            return;
        }
        path->is_cut = path->rows.count == PD_LONGEST_PATH;
        if (!path->is_cut) {
            PD_PUSH(path->rows, caller);
            path->share *= share;
        }
    }
}

struct pd_path *pd_find_paths(const struct pd_comparison *comparison, const pd_id *rows, size_t count) {
    const struct pd_study *study = comparison->study;
    struct pd_path *paths = PD_NEW(struct pd_path, study->rows.count);
    count = count < PD_MOST_PATHS ? count : PD_MOST_PATHS;
    bool has_stacks =
        study->sides[PD_BASE].sum->shape == PD_SHAPE_STACKS && study->sides[PD_HEAD].sum->shape == PD_SHAPE_STACKS;
    for (size_t i = 0; i < count; i++) {
        PD_PUSH(paths[rows[i]].rows, rows[i]);
        paths[rows[i]].share = 1;
        if (!has_stacks) {
            climb_graph(comparison, &paths[rows[i]]);
        }
    }
    if (has_stacks && count) {
        find_stack_paths(comparison, paths);
    }
    for (size_t i = 0; i < count; i++) {
        struct pd_path *path = &paths[rows[i]];
        path->share = fmin(1, path->share); /* it can be more, where other paths moved the other way */
        for (size_t low = 0, high = path->rows.count - 1; low < high; low++, high--) {
            pd_id swapped = path->rows.items[low];
            path->rows.items[low] = path->rows.items[high];
            path->rows.items[high] = swapped;
        }
    }
    return paths;
}

void pd_paths_free(const struct pd_comparison *comparison, struct pd_path *paths) {
    for (size_t row = 0; paths && row < comparison->study->rows.count; row++) {
        PD_RELEASE(paths[row].rows);
    }
    free(paths);
}

struct pd_cause pd_find_cause(const struct pd_comparison *comparison, pd_id row, enum pd_cost_part part) {
    const struct pd_cost *sides = comparison->figures[row].sides;
    const struct pd_study *study = comparison->study;
    struct pd_cause cause = {.per_call = {PD_UNKNOWN, PD_UNKNOWN}};
    pd_id metric = study->metrics.items[comparison->metric].ids[PD_BASE];
    if (!(sides[PD_BASE].calls > 0 && sides[PD_HEAD].calls > 0) ||
        study->sides[PD_BASE].sum->metrics.items[metric].counts_calls) {
        return cause;
    }
    for (int side = 0; side < 2; side++) {
        cause.per_call[side] = pd_tidy((part == PD_SELF ? sides[side].self : sides[side].total) / sides[side].calls);
    }
    /* Each factor's part, at the mean of the other one. The two add up to the net change. */
    double head_per_call = cause.per_call[PD_HEAD] / comparison->common_factor;
    double by_calls = (sides[PD_HEAD].calls - sides[PD_BASE].calls) * (cause.per_call[PD_BASE] + head_per_call) / 2;
    double by_cost = (head_per_call - cause.per_call[PD_BASE]) * (sides[PD_BASE].calls + sides[PD_HEAD].calls) / 2;
    double change = by_calls + by_cost;
    if (fabs(change) > 1e-9 * fabs(by_calls)) {
        cause.by_calls = by_calls / change >= LEAST_PART_OF_CAUSE;
        cause.by_cost = by_cost / change >= LEAST_PART_OF_CAUSE;
        cause.is_rise = change > 0;
    }
    return cause;
}
