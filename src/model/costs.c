#include "model/costs.h"

enum { PREFETCH_DISTANCE = 32 };

struct pd_slice pd_slice_new(const struct pd_profile *profile, pd_metric_id metric) {
    return (struct pd_slice){profile, metric, pd_outermost_stacks(profile), PD_NEW(double *, 1)};
}

void pd_slice_release(struct pd_slice *slice) {
    free((pd_stack_id *)slice->outermost);
    free(*slice->stack_totals);
    free(slice->stack_totals);
    *slice = (struct pd_slice){0};
}

static pd_id calls_metric(const struct pd_profile *profile) {
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        /* Estimated stacks divide calls among callers by guesswork, so they cannot say how many there were. */
        if (profile->metrics.items[metric].counts_calls && !profile->is_estimated) {
            return metric;
        }
    }
    return PD_NONE;
}

double pd_overall_cost(struct pd_slice slice) {
    return pd_metric_total(&slice.profile->metrics.items[slice.metric]);
}

double *pd_stack_costs(struct pd_slice slice) {
    const struct pd_profile *profile = slice.profile;
    const pd_doubles *sample_costs = &profile->metrics.items[slice.metric].sample_costs;
    double *costs = PD_NEW(double, profile->stacks.nodes.count);
    for (size_t i = 0; i < sample_costs->count; i++) {
        costs[profile->samples.items[i].stack] += sample_costs->items[i];
    }
    return costs;
}

const double *pd_stack_totals(struct pd_slice slice) {
    if (!*slice.stack_totals) {
        *slice.stack_totals = pd_stack_costs(slice);
        pd_stacks_accumulate(&slice.profile->stacks, *slice.stack_totals);
    }
    return *slice.stack_totals;
}

/* In preorder, a subtree is a contiguous range of positions. A stack is therefore nested in another with its label
 * exactly if it lies in the range of the latest outermost one. That avoids walking up the tree. */
void pd_find_outermost(const struct pd_stacks *stacks, pd_id *labels, size_t label_count) {
    const struct pd_stack *nodes = stacks->nodes.items;
    size_t count = stacks->nodes.count;
    uint32_t *ends = PD_NEW(uint32_t, count); /* first the number of descendants, then the end of the range */
    for (size_t stack = count - 1; stack > 0; stack--) {
        ends[nodes[stack].parent] += ends[stack] + 1;
    }
    pd_id *preorder = PD_NEW(pd_id, count);
    ends[PD_ROOT] = 1;
    for (pd_id stack = 1; stack < count; stack++) {
        uint32_t position = ends[nodes[stack].parent];
        preorder[position] = stack;
        ends[nodes[stack].parent] += ends[stack] + 1;
        ends[stack] = position + 1;
    }
    struct stretch {
        pd_id stack;
        uint32_t end;
    } *open = PD_NEW(struct stretch, label_count);
    for (uint32_t position = 1; position < count; position++) {
        pd_id coming = preorder[position + PREFETCH_DISTANCE < count ? position + PREFETCH_DISTANCE : position];
        __builtin_prefetch(&labels[coming]);
        __builtin_prefetch(&ends[coming]);
        pd_id stack = preorder[position];
        struct stretch *stretch = &open[labels[stack]];
        if (position >= stretch->end) {
            *stretch = (struct stretch){stack, ends[stack]};
        }
        labels[stack] = stretch->stack;
    }
    free(open);
    free(preorder);
    free(ends);
}

pd_id *pd_outermost_stacks(const struct pd_profile *profile) {
    pd_id *labels = PD_NEW(pd_id, profile->stacks.nodes.count);
    for (pd_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        labels[stack] = pd_profile_leaf_function(profile, stack);
    }
    pd_find_outermost(&profile->stacks, labels, profile->functions.count);
    return labels;
}

static void add_self_costs(struct pd_slice slice, struct pd_cost *costs, bool as_calls) {
    const pd_doubles *sample_costs = &slice.profile->metrics.items[slice.metric].sample_costs;
    for (size_t i = 0; i < sample_costs->count; i++) {
        struct pd_sample sample = slice.profile->samples.items[i];
        if (sample.stack != PD_ROOT) {
            struct pd_cost *cost = &costs[pd_profile_leaf_function(slice.profile, sample.stack)];
            *(as_calls ? &cost->calls : &cost->self) += sample_costs->items[i];
        }
    }
}

static void add_stack_totals(struct pd_slice slice, struct pd_cost *costs) {
    const struct pd_profile *profile = slice.profile;
    const double *totals = pd_stack_totals(slice);
    for (pd_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        if (slice.outermost[stack] == stack) {
            costs[pd_profile_leaf_function(profile, stack)].total += totals[stack];
        }
    }
}

static double add_known(double sum, double more) {
    if (isnan(more)) {
        return sum;
    }
    return isnan(sum) ? more : sum + more;
}

static void add_vertices(struct pd_slice slice, struct pd_cost *costs) {
    const struct pd_metric *metric = &slice.profile->metrics.items[slice.metric];
    for (size_t i = 0; i < slice.profile->vertices.count; i++) {
        struct pd_vertex vertex = slice.profile->vertices.items[i];
        costs[vertex.function].total += pd_metric_vertex_total(metric, i);
        costs[vertex.function].calls = add_known(costs[vertex.function].calls, vertex.calls);
    }
}

struct pd_cost *pd_function_costs(struct pd_slice slice) {
    const struct pd_profile *profile = slice.profile;
    bool is_graph = profile->shape == PD_SHAPE_GRAPH;
    bool is_calls = profile->metrics.items[slice.metric].counts_calls;
    pd_id calls = is_graph ? PD_NONE : calls_metric(profile);
    struct pd_cost blank = {profile->self_unknown && !is_calls ? PD_UNKNOWN : 0,
                            profile->totals_unknown || (is_graph && is_calls) ? PD_UNKNOWN : 0,
                            calls == PD_NONE ? PD_UNKNOWN : 0};
    struct pd_cost *costs = PD_NEW(struct pd_cost, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        costs[i] = blank;
    }
    add_self_costs(slice, costs, false);
    (is_graph ? add_vertices : add_stack_totals)(slice, costs);
    if (calls != PD_NONE) {
        add_self_costs((struct pd_slice){profile, calls}, costs, true);
    }
    return costs;
}

static pd_id find_edge(pd_function_edges *edges, struct pd_table *index, pd_id caller, pd_id callee) {
    pd_id id = pd_table_intern(index, pd_key_of_ids(caller, callee, 0), edges->count);
    if (id >= edges->count) {
        PD_PUSH(*edges, (struct pd_function_edge){caller, callee, {0, 0, PD_UNKNOWN}, 0});
    }
    return id;
}

static void add_edges(struct pd_slice slice, pd_function_edges *edges, struct pd_table *index) {
    const struct pd_profile *profile = slice.profile;
    const struct pd_metric *metric = &profile->metrics.items[slice.metric];
    for (size_t i = 0; i < profile->edges.count; i++) {
        struct pd_edge edge = profile->edges.items[i];
        struct pd_vertex caller = profile->vertices.items[edge.caller];
        struct pd_edge_cost cost = metric->counts_calls ? (struct pd_edge_cost){edge.calls, PD_UNKNOWN, edge.calls}
                                                        : pd_metric_edge_cost(metric, i);
        pd_id id = find_edge(edges, index, caller.function, profile->vertices.items[edge.callee].function);
        struct pd_function_edge *sum = &edges->items[id];
        sum->cost = (struct pd_cost){sum->cost.self + cost.self, sum->cost.total + cost.total,
                                     add_known(sum->cost.calls, edge.calls)};
        sum->entry += cost.entry;
    }
}

static void add_stack_edges(struct pd_slice slice, pd_function_edges *edges, struct pd_table *index) {
    const struct pd_profile *profile = slice.profile;
    const struct pd_stack *nodes = profile->stacks.nodes.items;
    size_t count = profile->stacks.nodes.count;
    pd_id *edge_of = PD_NEW(pd_id, count); /* by stack: its edge's id plus 1, or 0 if it has no caller */
    for (pd_id stack = 1; stack < count; stack++) {
        if (nodes[stack].parent != PD_ROOT) {
            edge_of[stack] = 1 + find_edge(edges, index, pd_profile_leaf_function(profile, nodes[stack].parent),
                                           pd_profile_leaf_function(profile, stack));
        }
    }
    pd_id counter = calls_metric(profile);
    double *call_counts = counter == PD_NONE ? NULL : pd_stack_costs((struct pd_slice){profile, counter});
    double *costs = pd_stack_costs(slice);
    for (pd_id stack = 1; stack < count; stack++) {
        if (edge_of[stack]) {
            struct pd_cost *cost = &edges->items[edge_of[stack] - 1].cost;
            cost->self += costs[stack];
            cost->calls = call_counts ? add_known(cost->calls, call_counts[stack]) : PD_UNKNOWN;
        }
    }
    const double *totals = pd_stack_totals(slice);
    pd_id *outermost_edge = memcpy(PD_NEW(pd_id, count), edge_of, count * sizeof(pd_id));
    pd_find_outermost(&profile->stacks, outermost_edge, edges->count + 1);
    for (pd_id stack = 1; stack < count; stack++) {
        if (edge_of[stack]) {
            struct pd_function_edge *sum = &edges->items[edge_of[stack] - 1];
            sum->cost.total += outermost_edge[stack] == stack ? totals[stack] : 0;
            sum->entry += slice.outermost[stack] == stack ? totals[stack] : 0;
        }
    }
    free(outermost_edge);
    free(costs);
    free(call_counts);
    free(edge_of);
}

pd_function_edges pd_edge_costs(struct pd_slice slice) {
    pd_function_edges edges = {0};
    struct pd_table index = {0};
    PD_RESERVE(edges, slice.profile->edges.count + 1);
    pd_table_reserve(&index, slice.profile->edges.count + 2 * slice.profile->functions.count);
    (slice.profile->shape == PD_SHAPE_GRAPH ? add_edges : add_stack_edges)(slice, &edges, &index);
    pd_table_release(&index);
    return edges;
}

pd_function_edges pd_edge_entries(struct pd_slice slice, const bool *around) {
    const struct pd_profile *profile = slice.profile;
    if (profile->shape == PD_SHAPE_GRAPH) {
        return pd_edge_costs(slice);
    }
    pd_function_edges edges = {0};
    struct pd_table index = {0};
    const double *totals = pd_stack_totals(slice);
    for (pd_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        pd_id parent = profile->stacks.nodes.items[stack].parent;
        pd_id callee = pd_profile_leaf_function(profile, stack);
        if (parent != PD_ROOT && (around[callee] || around[pd_profile_leaf_function(profile, parent)])) {
            pd_id id = find_edge(&edges, &index, pd_profile_leaf_function(profile, parent), callee);
            edges.items[id].cost.self = edges.items[id].cost.total = PD_UNKNOWN;
            edges.items[id].entry += slice.outermost[stack] == stack ? totals[stack] : 0;
        }
    }
    pd_table_release(&index);
    return edges;
}

bool *pd_present_functions(const struct pd_profile *profile) {
    bool *sampled = PD_NEW(bool, profile->stacks.nodes.count);
    PD_EACH (sample, profile->samples) {
        sampled[sample->stack] = true;
    }
    bool *present = PD_NEW(bool, profile->functions.count);
    for (pd_id stack = (pd_id)profile->stacks.nodes.count - 1; stack > 0; stack--) {
        if (sampled[stack]) {
            sampled[profile->stacks.nodes.items[stack].parent] = true;
            present[pd_profile_leaf_function(profile, stack)] = true;
        }
    }
    free(sampled);
    return present;
}
