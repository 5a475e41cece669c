#include "model/graph.h"

#include "model/cycles.h"
#include "model/indexes.h"

static pd_sample_id single_frame_sample(struct pd_profile *profile, struct pd_frame frame, pd_context_id context) {
    pd_stack_id stack = pd_stacks_push(&profile->stacks, PD_ROOT, pd_profile_frame(profile, frame));
    return pd_profile_sample(profile, stack, context);
}

pd_vertex_id pd_graph_vertex(struct pd_profile *profile, pd_function_id function, pd_context_id context) {
    pd_vertex_id vertex =
        pd_table_intern(&profile->indexes->vertices, pd_key_of_ids(function, context, 0), profile->vertices.count);
    if (vertex == profile->vertices.count) {
        pd_sample_id sample = single_frame_sample(profile, (struct pd_frame){.function = function}, context);
        PD_PUSH(profile->vertices, (struct pd_vertex){function, context, sample, PD_UNKNOWN});
        profile->shape = PD_SHAPE_GRAPH;
    }
    return vertex;
}

pd_edge_id pd_graph_edge(struct pd_profile *profile, pd_vertex_id caller_vertex, pd_vertex_id callee_vertex) {
    pd_edge_id edge =
        pd_table_intern(&profile->indexes->edges, pd_key_of_ids(caller_vertex, callee_vertex, 0), profile->edges.count);
    if (edge == profile->edges.count) {
        PD_PUSH(profile->edges, (struct pd_edge){caller_vertex, callee_vertex, PD_UNKNOWN});
    }
    return edge;
}

void pd_graph_reserve_vertices(struct pd_profile *profile, size_t count) {
    pd_table_reserve(&profile->indexes->vertices, count);
}

void pd_graph_reserve_edges(struct pd_profile *profile, size_t count) {
    pd_table_reserve(&profile->indexes->edges, count);
    PD_RESERVE(profile->edges, count);
}

void pd_graph_prefetch_vertex(const struct pd_profile *profile, pd_vertex_id vertex) {
    pd_sample_id sample = profile->vertices.items[vertex].sample;
    PD_EACH (metric, profile->metrics) {
        pd_column_prefetch(&metric->sample_costs, sample);
        pd_column_prefetch(&metric->vertex_totals, vertex);
    }
}

void pd_graph_prefetch_edge(const struct pd_profile *profile, pd_vertex_id caller_vertex, pd_vertex_id callee_vertex) {
    pd_table_prefetch(&profile->indexes->edges, pd_key_of_ids(caller_vertex, callee_vertex, 0));
}

pd_sample_id pd_graph_line_sample(struct pd_profile *profile, pd_vertex_id vertex, pd_string_id file, uint32_t line) {
    struct pd_vertex at = profile->vertices.items[vertex];
    if (!profile->detail.lines) {
        return at.sample;
    }
    return single_frame_sample(profile, (struct pd_frame){.function = at.function, .file = file, .line = line},
                               at.context);
}

void pd_graph_add_self(struct pd_profile *profile, pd_vertex_id vertex, pd_metric_id metric, double cost) {
    pd_profile_add_cost(profile, profile->vertices.items[vertex].sample, metric, cost);
}

void pd_graph_add_total(struct pd_profile *profile, pd_vertex_id vertex, pd_metric_id metric, double cost) {
    pd_doubles *totals = &profile->metrics.items[metric].vertex_totals;
    if (vertex >= totals->count) {
        PD_EXTEND(*totals, profile->vertices.count);
    }
    totals->items[vertex] += cost;
}

void pd_graph_add_edge_cost(struct pd_profile *profile, pd_edge_id edge, pd_metric_id metric,
                            struct pd_edge_cost cost) {
    struct pd_metric *owner = &profile->metrics.items[metric];
    PD_RESERVE(owner->edge_costs, profile->edges.capacity);
    while (owner->edge_costs.count <= edge) {
        PD_PUSH(owner->edge_costs, (struct pd_edge_cost){0});
    }
    struct pd_edge_cost *sum = &owner->edge_costs.items[edge];
    *sum = (struct pd_edge_cost){sum->self + cost.self, sum->total + cost.total, sum->entry + cost.entry};
}

static void add_calls(double *sum, double calls) {
    if (!isnan(calls)) {
        *sum = isnan(*sum) ? calls : *sum + calls;
    }
}

void pd_graph_add_calls(struct pd_profile *profile, pd_vertex_id vertex, double calls) {
    add_calls(&profile->vertices.items[vertex].calls, calls);
}

void pd_graph_add_edge_calls(struct pd_profile *profile, pd_edge_id edge, double calls) {
    add_calls(&profile->edges.items[edge].calls, calls);
}

double *pd_graph_self_costs(const struct pd_profile *profile, pd_metric_id metric) {
    double *costs = PD_NEW(double, profile->vertices.count);
    const pd_doubles *sample_costs = &profile->metrics.items[metric].sample_costs;
    for (size_t i = 0; i < sample_costs->count; i++) {
        struct pd_sample sample = profile->samples.items[i];
        if (sample.stack != PD_ROOT) {
            pd_function_id function = pd_profile_leaf_function(profile, sample.stack);
            costs[pd_indexes_find_vertex(profile->indexes, function, sample.context)] += sample_costs->items[i];
        }
    }
    return costs;
}

/* Finds each cycle's entrance: the one member that is called from outside. PD_NONE if there are several or none. */
static pd_vertex_id *find_entrances(const struct pd_profile *profile, const struct pd_cycles *cycles) {
    pd_vertex_id *entrances = pd_ids_new(cycles->count);
    bool *has_several = PD_NEW(bool, cycles->count);
    PD_EACH (edge, profile->edges) {
        pd_id cycle = cycles->of_vertex[edge->callee];
        if (cycle != cycles->of_vertex[edge->caller]) {
            has_several[cycle] |= entrances[cycle] != PD_NONE && entrances[cycle] != edge->callee;
            entrances[cycle] = has_several[cycle] ? PD_NONE : edge->callee;
        }
    }
    for (pd_vertex_id vertex = 0; vertex < profile->vertices.count; vertex++) {
        if (cycles->sizes[cycles->of_vertex[vertex]] == 1) {
            entrances[cycles->of_vertex[vertex]] = vertex;
        }
    }
    free(has_several);
    return entrances;
}

static void derive_metric(struct pd_profile *profile, pd_metric_id metric, const struct pd_cycles *cycles,
                          const pd_vertex_id *entrances) {
    double *selves = pd_graph_self_costs(profile, metric);
    double *cycle_totals = PD_NEW(double, cycles->count);
    for (size_t vertex = 0; vertex < profile->vertices.count; vertex++) {
        cycle_totals[cycles->of_vertex[vertex]] += selves[vertex];
    }
    struct pd_metric *owner = &profile->metrics.items[metric];
    PD_EXTEND(owner->edge_costs, profile->edges.count);
    for (size_t i = 0; i < profile->edges.count; i++) {
        struct pd_edge edge = profile->edges.items[i];
        struct pd_edge_cost *cost = &owner->edge_costs.items[i];
        pd_id cycle = cycles->of_vertex[edge.caller];
        if (cycle != cycles->of_vertex[edge.callee]) {
            cycle_totals[cycle] += cost->entry;
            cost->total = cost->entry;
        } else {
            cost->total = PD_UNKNOWN;
            cost->entry = edge.callee == edge.caller || edge.callee == entrances[cycle] ? 0 : cost->entry;
        }
    }
    PD_EXTEND(owner->vertex_totals, profile->vertices.count);
    for (pd_vertex_id vertex = 0; vertex < profile->vertices.count; vertex++) {
        pd_id cycle = cycles->of_vertex[vertex];
        owner->vertex_totals.items[vertex] = entrances[cycle] == vertex ? cycle_totals[cycle] : PD_UNKNOWN;
    }
    free(cycle_totals);
    free(selves);
}

void pd_graph_derive_totals(struct pd_profile *profile) {
    profile->totals_unknown = profile->edges.count == 0;
    if (profile->totals_unknown) {
        return;
    }
    struct pd_cycles cycles = pd_cycles_find(profile);
    pd_vertex_id *entrances = find_entrances(profile, &cycles);
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        derive_metric(profile, metric, &cycles, entrances);
    }
    free(entrances);
    pd_cycles_release(&cycles);
}

void pd_graph_add_calls_metric(struct pd_profile *profile) {
    bool any_known = false;
    PD_EACH (vertex, profile->vertices) {
        any_known |= !isnan(vertex->calls);
    }
    if (!any_known || pd_profile_find_metric(profile, pd_text_of("calls")) != PD_NONE) {
        return;
    }
    pd_metric_id metric = pd_profile_metric(profile, pd_text_of("calls"), PD_UNIT_COUNT, PD_KIND_EXACT);
    profile->metrics.items[metric].counts_calls = true;
    PD_EACH (vertex, profile->vertices) {
        pd_profile_add_cost(profile, vertex->sample, metric, isnan(vertex->calls) ? 0 : vertex->calls);
    }
}
