#include "compare/explanation.h"

#include "base/number.h"
#include "base/parallel.h"

static const double MOST = 0.5;
static const double LEAST_FACTOR_SHARE = 0.2;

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

/* Where self and total moved apart, it is the self cost that needs explaining. */
static bool follows_self(const struct pd_finding *finding) {
    const struct pd_test *results = finding->results;
    return results[PD_SELF].verdict != PD_NO_EVIDENCE && results[PD_TOTAL].estimate / results[PD_SELF].estimate < MOST;
}

static void find_callers(const struct pd_comparison *comparison, const struct pd_row_edges *edges, pd_id row,
                         struct pd_explanation *path) {
    double sum = 0;
    PD_EACH_EDGE(id, edges->callers, row) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        double delta = pd_difference(edge->entry[PD_BASE], edge->entry[PD_HEAD]);
        if (fabs(delta) > 0) {
            PD_PUSH(path->callers, (struct pd_caller_change){edge->caller, delta});
            sum += delta;
        }
    }
    double change = pd_figures_delta(&comparison->figures[row]).total;
    path->is_spread = path->callers.count && !follows_self(&comparison->findings[row]) && !(sum / change < MOST);
    struct caller_order order = {comparison->study, sum < 0 ? -1 : 1};
    pd_sort(path->callers.items, path->callers.count, sizeof *path->callers.items, largest_first, &order);
}

/* A part of a function's cost, which is followed up one side's stacks from callee to caller. */
struct climber {
    pd_id stack;
    pd_id side;
    double weight; /* how much of the net change it is */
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

static void climb_stacks(const struct pd_study *study, climbers *all, double *held, struct pd_explanation *path) {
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

struct start_search {
    const struct pd_comparison *comparison;
    const bool *wanted; /* by row */
    climbers found[2];
};

static void find_starts(void *context, size_t side) {
    struct start_search *search = context;
    const struct pd_comparison *comparison = search->comparison;
    const struct pd_side *own = &comparison->study->sides[side];
    struct pd_slice slice = pd_slice_of(comparison->tests.selection, side, own->sum);
    const double *totals = pd_stack_totals(slice);
    double *selves = NULL;
    double factor = (side == PD_HEAD ? 1 / comparison->machine.common_factor : -1) / (double)own->runs;
    for (pd_id stack = 1; stack < own->sum->stacks.nodes.count; stack++) {
        pd_id row = own->row_of[pd_profile_leaf_function(own->sum, stack)];
        if (row == PD_NONE || !search->wanted[row]) {
            continue;
        }
        bool is_self = follows_self(&comparison->findings[row]);
        selves = selves || !is_self ? selves : pd_stack_costs(slice);
        if (is_self || own->outermost[stack] == stack) {
            double cost = (is_self ? selves : totals)[stack];
            PD_PUSH(search->found[side], (struct climber){own->outermost[stack], (pd_id)side, cost * factor});
        }
    }
    free(selves);
}

static void find_stack_paths(const struct pd_comparison *comparison, const bool *wanted,
                             struct pd_explanation *explanations) {
    const struct pd_study *study = comparison->study;
    struct start_search search = {.comparison = comparison, .wanted = wanted};
    pd_parallel_for(2, study->jobs, find_starts, NULL, &search);
    climbers *starts = PD_NEW(climbers, study->rows.count);
    for (int side = 0; side < 2; side++) {
        const struct pd_side *own = &study->sides[side];
        PD_EACH (climber, search.found[side]) {
            climbers *start = &starts[own->row_of[pd_profile_leaf_function(own->sum, climber->stack)]];
            PD_PUSH(*start, *climber);
        }
        PD_RELEASE(search.found[side]);
    }
    double *held = PD_NEW(double, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        climb_stacks(study, &starts[row], held, &explanations[row]);
        PD_RELEASE(starts[row]);
    }
    free(held);
    free(starts);
}

static bool is_on_path(const struct pd_explanation *path, pd_id row) {
    PD_EACH (member, path->rows) {
        if (*member == row) {
            return true;
        }
    }
    return false;
}

/* A call graph's edges do not say which of a function's callers a change in its callees belongs to. A sole caller gets
 * all of it. Several callers are assumed to share it as they share the function's own change. */
static pd_id next_caller(const struct pd_comparison *comparison, const struct pd_row_edges *edges,
                         const struct pd_explanation *path, double carried, double *share) {
    pd_id best = PD_NONE;
    double largest = 0;
    double sum = 0;
    size_t count = 0;
    PD_EACH_EDGE(id, edges->callers, PD_LAST(path->rows)) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        double portion = pd_net_change(&comparison->tests, edge->entry[PD_BASE], edge->entry[PD_HEAD]) / carried;
        if (is_on_path(path, edge->caller)) {
            continue;
        }
        if (!count++ || portion > largest) {
            best = edge->caller;
            largest = portion;
        }
        sum += portion;
    }
    *share = count == 1 ? 1 : fmin(1, largest / sum);
    /* Edges hold changes of total cost, so they cannot explain a self cost that changed differently. */
    bool can_tell = sum > MOST && !follows_self(&comparison->findings[path->rows.items[0]]);
    return count == 1 || can_tell ? best : PD_NONE;
}

static void climb_graph(const struct pd_comparison *comparison, const struct pd_row_edges *edges,
                        struct pd_explanation *path) {
    const struct pd_test *results = comparison->findings[path->rows.items[0]].results;
    double change = isnan(results[PD_TOTAL].estimate) ? results[PD_SELF].estimate : results[PD_TOTAL].estimate;
    while (fabs(change) > 0 && !path->is_cut) {
        double share;
        pd_id caller = next_caller(comparison, edges, path, change * path->share, &share);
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

static void finish_path(struct pd_explanation *path) {
    path->share = fmin(1, path->share); /* it can be more, where other explanations moved the other way */
    pd_ids_reverse(path->rows.items, path->rows.count);
}

static struct pd_call_change find_call_change(const struct pd_comparison *comparison, pd_id row, enum pd_scope scope) {
    const struct pd_cost *sides = comparison->figures[row].sides;
    const struct pd_study *study = comparison->study;
    struct pd_call_change result = {.per_call = {PD_UNKNOWN, PD_UNKNOWN}};
    pd_id metric = study->metrics.items[comparison->metric].ids[PD_BASE];
    if (!(sides[PD_BASE].calls > 0 && sides[PD_HEAD].calls > 0) ||
        study->sides[PD_BASE].sum->metrics.items[metric].counts_calls) {
        return result;
    }
    for (int side = 0; side < 2; side++) {
        result.per_call[side] = pd_tidy(pd_cost_in(sides[side], scope) / sides[side].calls);
    }
    /* Splits the change between the number of calls and the cost per call, each taken at the mean of the other. The two
     * parts add up to the net change. */
    double head_per_call = result.per_call[PD_HEAD] / comparison->machine.common_factor;
    double by_calls = (sides[PD_HEAD].calls - sides[PD_BASE].calls) * (result.per_call[PD_BASE] + head_per_call) / 2;
    double by_cost = (head_per_call - result.per_call[PD_BASE]) * (sides[PD_BASE].calls + sides[PD_HEAD].calls) / 2;
    double change = by_calls + by_cost;
    if (fabs(change) > 1e-9 * fabs(by_calls)) {
        result.by_calls = by_calls / change >= LEAST_FACTOR_SHARE;
        result.by_cost = by_cost / change >= LEAST_FACTOR_SHARE;
        result.is_rise = change > 0;
    }
    return result;
}

struct pd_explanation *pd_explain(const struct pd_comparison *comparison, const pd_id *rows, size_t count) {
    const struct pd_study *study = comparison->study;
    bool has_stacks = study->sides[PD_BASE].outermost && study->sides[PD_HEAD].outermost;
    bool *wanted = PD_NEW(bool, study->rows.count);
    for (size_t i = 0; i < count; i++) {
        wanted[rows[i]] = true;
    }
    const struct pd_row_edges *edges = pd_row_edges_around(comparison->tests.selection, wanted);
    struct pd_explanation *explanations = PD_NEW(struct pd_explanation, study->rows.count);
    for (size_t i = 0; i < count; i++) {
        struct pd_explanation *path = &explanations[rows[i]];
        path->is_given = true;
        path->calls[PD_SELF] = find_call_change(comparison, rows[i], PD_SELF);
        path->calls[PD_TOTAL] = find_call_change(comparison, rows[i], PD_TOTAL);
        find_callers(comparison, edges, rows[i], path);
        wanted[rows[i]] = i < PD_MOST_PATHS;
        if (i < PD_MOST_PATHS) {
            PD_PUSH(path->rows, rows[i]);
            path->share = 1;
        }
        if (i < PD_MOST_PATHS && !has_stacks) {
            climb_graph(comparison, edges, path);
        }
    }
    if (has_stacks && count) {
        find_stack_paths(comparison, wanted, explanations);
    }
    for (size_t i = 0; i < count && i < PD_MOST_PATHS; i++) {
        finish_path(&explanations[rows[i]]);
    }
    free(wanted);
    return explanations;
}

void pd_explanations_free(const struct pd_comparison *comparison, struct pd_explanation *explanations) {
    for (size_t row = 0; explanations && row < comparison->study->rows.count; row++) {
        PD_RELEASE(explanations[row].callers);
        PD_RELEASE(explanations[row].rows);
    }
    free(explanations);
}
