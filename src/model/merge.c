#include "model/merge.h"

#include "model/contexts.h"
#include "model/cycles.h"
#include "model/graph.h"
#include "model/indexes.h"

enum { LOOKAHEAD = 12 };

/* The arrays give, for each id of `from`, the id in `into`. */
struct merge {
    struct pd_profile *into;
    const struct pd_profile *from;
    struct pd_rewrite rewrite;
    pd_id *metrics;
    pd_id *contexts;
    pd_id *frames;
    pd_id *stacks; /* PD_NONE for those that no kept sample needs */
    struct pd_merge_map map;
};

static pd_id copy_metric(struct pd_profile *into, const struct pd_metric *from) {
    size_t known = into->metrics.count;
    pd_id id = pd_profile_metric(into, pd_text_of(from->name), from->unit, from->kind);
    struct pd_metric *metric = &into->metrics.items[id];
    if (id == known) {
        metric->combination = from->combination;
        metric->sample_cost = from->sample_cost;
        metric->period = from->period;
        metric->counts_periods = from->counts_periods;
        metric->counts_calls = from->counts_calls;
    } else {
        metric->kind = pd_noisier_kind(metric->kind, from->kind);
        metric->period = metric->period == from->period ? metric->period : 0;
    }
    return id;
}

struct pd_profile *pd_profile_new_like(const struct pd_profile *model) {
    struct pd_profile *profile = pd_profile_new(model->detail);
    profile->format = model->format;
    profile->shape = model->shape;
    profile->is_estimated = model->is_estimated;
    profile->self_unknown = model->self_unknown;
    profile->totals_unknown = model->totals_unknown;
    profile->length_ns = model->length_ns;
    profile->duration_ns = model->duration_ns;
    profile->covered = model->covered;
    profile->cut_ns = model->cut_ns;
    profile->uncut_ns = model->uncut_ns;
    profile->default_metric = model->default_metric;
    profile->metadata = pd_metadata_copy(&model->metadata);
    PD_EACH (metric, model->metrics) {
        pd_id copy = copy_metric(profile, metric);
        profile->metrics.items[copy].basis = metric->basis;
    }
    return profile;
}

pd_context_id *pd_profile_merge_contexts(struct pd_profile *into, const struct pd_profile *from) {
    pd_context_id *contexts = pd_ids_new(from->contexts.count);
    for (pd_context_id i = 0; i < from->contexts.count; i++) {
        contexts[i] = pd_context_copy(into, from, i);
    }
    return contexts;
}

static bool keeps(const struct merge *merge, pd_id sample) {
    return !merge->rewrite.keep_samples || merge->rewrite.keep_samples[sample];
}

static void map_frames(struct merge *merge) {
    const struct pd_profile *from = merge->from;
    if (merge->rewrite.frames) {
        memcpy(merge->frames, merge->rewrite.frames, from->frames.count * sizeof(pd_id));
        return;
    }
    pd_string_id *strings = pd_strings_merge(&merge->into->strings, &from->strings);
    pd_function_id *functions = merge->map.functions = pd_ids_new(from->functions.count);
    for (pd_function_id i = 0; i < from->functions.count; i++) {
        if (i + LOOKAHEAD < from->functions.count) {
            pd_indexes_prefetch_function(merge->into, strings[from->functions.items[i + LOOKAHEAD].name]);
        }
        struct pd_function function = from->functions.items[i];
        function.name = strings[function.name];
        function.file = strings[function.file];
        function.module = strings[function.module];
        functions[i] =
            merge->rewrite.functions ? merge->rewrite.functions[i] : pd_indexes_function(merge->into, function);
    }
    for (size_t i = 0; i < from->frames.count; i++) {
        struct pd_frame frame = from->frames.items[i];
        frame.function = functions[frame.function];
        frame.file = strings[frame.file];
        frame.text = strings[frame.text];
        merge->frames[i] = frame.file || frame.line || frame.inlined || frame.text
                               ? pd_profile_frame(merge->into, frame)
                               : pd_indexes_plain_frame(merge->into, frame.function);
    }
    free(strings);
}

static void map_stacks(struct merge *merge) {
    const struct pd_stack *nodes = merge->from->stacks.nodes.items;
    size_t count = merge->from->stacks.nodes.count;
    for (pd_id sample = 0; sample < merge->from->samples.count; sample++) {
        if (keeps(merge, sample)) {
            merge->stacks[merge->from->samples.items[sample].stack] = PD_ROOT; /* marks it as needed */
        }
    }
    for (size_t i = count - 1; i > 0; i--) {
        if (merge->stacks[i] != PD_NONE) {
            merge->stacks[nodes[i].parent] = PD_ROOT;
        }
    }
    struct pd_stacks *stacks = &merge->into->stacks;
    for (size_t i = 1; i < count; i++) {
        if (merge->stacks[i] != PD_NONE) {
            pd_id parent = merge->stacks[nodes[i].parent];
            pd_id frame = merge->frames[nodes[i].frame];
            bool vanishes =
                frame == PD_NONE || (merge->rewrite.fold_repeats && stacks->nodes.items[parent].frame == frame);
            merge->stacks[i] = vanishes ? parent : pd_stacks_push(stacks, parent, frame);
        }
    }
}

static void add_samples(struct merge *merge) {
    const struct pd_profile *from = merge->from;
    merge->map.samples = pd_ids_new(from->samples.count);
    for (pd_id i = 0; i < from->samples.count; i++) {
        if (!keeps(merge, i)) {
            continue;
        }
        struct pd_sample old = from->samples.items[i];
        pd_id sample = pd_profile_sample(merge->into, merge->stacks[old.stack], merge->contexts[old.context]);
        merge->map.samples[i] = sample;
        for (size_t metric = 0; metric < from->metrics.count; metric++) {
            double cost = pd_metric_sample_cost(&from->metrics.items[metric], i);
            if (cost != 0) {
                pd_profile_add_cost(merge->into, sample, merge->metrics[metric], cost);
            }
        }
    }
}

static void add_line_call_costs(struct merge *merge) {
    for (size_t metric = 0; metric < merge->from->metrics.count; metric++) {
        const pd_doubles *costs = &merge->from->metrics.items[metric].line_call_costs;
        for (pd_id i = 0; i < costs->count; i++) {
            if (keeps(merge, i)) {
                pd_graph_add_line_call_cost(merge->into, merge->map.samples[i], merge->metrics[metric],
                                            costs->items[i]);
            }
        }
    }
}

static void add_occurrences(struct merge *merge) {
    const struct pd_profile *from = merge->from;
    struct pd_profile *into = merge->into;
    for (size_t i = 0; into->detail.times && i < from->occurrences.count; i++) {
        struct pd_occurrence occurrence = from->occurrences.items[i];
        if (!keeps(merge, occurrence.sample)) {
            continue;
        }
        occurrence.sample = merge->map.samples[occurrence.sample];
        occurrence.ongoing = occurrence.ongoing == PD_NONE ? PD_NONE : merge->stacks[occurrence.ongoing];
        for (size_t metric = 0; metric < from->metrics.count; metric++) {
            pd_column_add(&into->metrics.items[merge->metrics[metric]].occurrence_costs, into->occurrences.count,
                          pd_metric_occurrence_cost(&from->metrics.items[metric], i));
        }
        PD_PUSH(into->occurrences, occurrence);
    }
}

static pd_id *add_vertices(struct merge *merge) {
    const struct pd_profile *from = merge->from;
    pd_id *vertices = pd_ids_new(from->vertices.count);
    for (size_t i = 0; i < from->vertices.count; i++) {
        struct pd_vertex old = from->vertices.items[i];
        if (!keeps(merge, old.sample)) {
            continue;
        }
        pd_id function = pd_profile_leaf_function(merge->into, merge->stacks[from->samples.items[old.sample].stack]);
        vertices[i] = pd_graph_vertex(merge->into, function, merge->contexts[old.context]);
        pd_graph_add_calls(merge->into, vertices[i], old.calls);
        for (size_t metric = 0; metric < from->metrics.count; metric++) {
            pd_graph_add_total(merge->into, vertices[i], merge->metrics[metric],
                               pd_metric_vertex_total(&from->metrics.items[metric], i));
        }
    }
    return vertices;
}

static void add_edge(struct merge *merge, size_t old, pd_id caller, pd_id callee) {
    pd_id edge = merge->map.edges[old] = pd_graph_edge(merge->into, caller, callee);
    pd_graph_add_edge_calls(merge->into, edge, merge->from->edges.items[old].calls);
    for (size_t metric = 0; metric < merge->from->metrics.count; metric++) {
        pd_graph_add_edge_cost(merge->into, edge, merge->metrics[metric],
                               pd_metric_edge_cost(&merge->from->metrics.items[metric], old));
    }
}

static void absorb_edge(struct merge *merge, size_t old, pd_id vertex) {
    pd_graph_add_calls(merge->into, vertex, -merge->from->edges.items[old].calls);
    for (size_t metric = 0; metric < merge->from->metrics.count; metric++) {
        double counted_twice = pd_metric_edge_cost(&merge->from->metrics.items[metric], old).entry;
        pd_graph_add_total(merge->into, vertex, merge->metrics[metric], -counted_twice);
    }
}

/* Marks a joined vertex's total as unknown if it is in a cycle, or a member was. The sum of the members' totals is
 * right only if one member can run inside another through nothing but a direct, non-recursive call. */
static void forget_doubtful_totals(struct merge *merge, const pd_id *vertices) {
    struct pd_profile *into = merge->into;
    pd_function_id *members = pd_ids_new(into->vertices.count); /* by vertex: any one of its members */
    bool *is_joined = PD_NEW(bool, into->vertices.count);
    bool any_joined = false;
    for (size_t i = 0; i < merge->from->vertices.count; i++) {
        pd_function_id member = merge->from->vertices.items[i].function;
        member = merge->rewrite.alias_leaders ? merge->rewrite.alias_leaders[member] : member;
        if (vertices[i] != PD_NONE) {
            any_joined |= is_joined[vertices[i]] |= members[vertices[i]] != PD_NONE && members[vertices[i]] != member;
            members[vertices[i]] = member;
        }
    }
    if (any_joined) {
        struct pd_cycles before = pd_cycles_find(merge->from);
        struct pd_cycles after = pd_cycles_find(into);
        for (size_t i = 0; i < merge->from->vertices.count; i++) {
            pd_id vertex = vertices[i];
            bool doubtful = vertex != PD_NONE && is_joined[vertex] &&
                            (after.sizes[after.of_vertex[vertex]] > 1 || before.sizes[before.of_vertex[i]] > 1);
            for (size_t metric = 0; doubtful && metric < merge->from->metrics.count; metric++) {
                pd_graph_add_total(into, vertex, merge->metrics[metric], PD_UNKNOWN);
            }
        }
        pd_cycles_release(&before);
        pd_cycles_release(&after);
    }
    free(is_joined);
    free(members);
}

static void add_graph(struct merge *merge) {
    pd_id *vertices = merge->map.vertices = add_vertices(merge);
    merge->map.edges = pd_ids_new(merge->from->edges.count);
    for (size_t i = 0; i < merge->from->edges.count; i++) {
        struct pd_edge old = merge->from->edges.items[i];
        pd_id caller = vertices[old.caller];
        pd_id callee = vertices[old.callee];
        if (caller == PD_NONE || callee == PD_NONE) {
            continue;
        }
        if (caller == callee && old.caller != old.callee) {
            absorb_edge(merge, i, caller);
        } else {
            add_edge(merge, i, caller, callee);
        }
    }
    forget_doubtful_totals(merge, vertices);
}

void pd_profile_merge(struct pd_profile *into, const struct pd_profile *from, const struct pd_rewrite *rewrite) {
    struct merge merge = {.into = into,
                          .from = from,
                          .rewrite = rewrite ? *rewrite : (struct pd_rewrite){0},
                          .metrics = pd_ids_new(from->metrics.count),
                          .contexts = pd_profile_merge_contexts(into, from),
                          .frames = pd_ids_new(from->frames.count),
                          .stacks = pd_ids_new(from->stacks.nodes.count)};
    for (size_t i = 0; i < from->metrics.count; i++) {
        merge.metrics[i] = copy_metric(into, &from->metrics.items[i]);
        into->metrics.items[merge.metrics[i]].sample_count += from->metrics.items[i].sample_count;
    }
    into->duration_ns = fmax(into->duration_ns, from->duration_ns);
    pd_interval_include(&into->covered, from->covered);
    into->is_estimated |= from->is_estimated;
    into->self_unknown |= from->self_unknown;
    into->totals_unknown |= from->totals_unknown;
    map_frames(&merge);
    map_stacks(&merge);
    add_samples(&merge);
    if (from->shape == PD_SHAPE_GRAPH) {
        add_line_call_costs(&merge);
        add_graph(&merge);
    }
    add_occurrences(&merge);
    free(merge.metrics);
    free(merge.contexts);
    free(merge.frames);
    free(merge.stacks);
    if (merge.rewrite.map) {
        *merge.rewrite.map = merge.map;
    } else {
        pd_merge_map_release(&merge.map);
    }
}

void pd_profile_add_process(struct pd_profile *run, struct pd_profile *process) {
    PD_EACH (metric, process->metrics) {
        pd_metric_id id = pd_profile_like_metric(run, metric);
        if (metric->combination == PD_COMBINE_PEAK && id != PD_NONE) {
            struct pd_metric *so_far = &run->metrics.items[id];
            struct pd_metric *lower = pd_metric_total(metric) > pd_metric_total(so_far) ? so_far : metric;
            pd_metric_scale(lower, lower, 0);
        }
    }
    pd_profile_merge(run, process, NULL);
}

struct pd_profile *pd_profile_copy(const struct pd_profile *profile) {
    struct pd_profile *copy = pd_profile_new_like(profile);
    pd_profile_merge(copy, profile, NULL);
    return copy;
}

struct pd_profile *pd_profile_join_contexts(struct pd_profile *profile) {
    struct pd_profile *joined = pd_profile_copy(profile);
    pd_profile_free(profile);
    return joined;
}

void pd_profile_divide(struct pd_profile *profile, double divisor, double length_divisor) {
    PD_EACH (metric, profile->metrics) {
        if (metric->combination != PD_COMBINE_PEAK) {
            pd_metric_scale(metric, metric, 1 / (metric->basis == PD_NONE ? divisor : length_divisor));
        }
    }
    PD_EACH (vertex, profile->vertices) {
        vertex->calls /= divisor;
    }
    PD_EACH (edge, profile->edges) {
        edge->calls /= divisor;
    }
    profile->length_ns /= length_divisor;
}

void pd_profile_average_peaks(struct pd_profile *sum, double runs) {
    PD_EACH (metric, sum->metrics) {
        if (metric->combination == PD_COMBINE_PEAK) {
            pd_metric_scale(metric, metric, 1 / runs);
        }
    }
}

void pd_profile_average(struct pd_profile *sum, double runs) {
    pd_profile_divide(sum, runs, runs);
    pd_profile_average_peaks(sum, runs);
}

void pd_merge_map_release(struct pd_merge_map *map) {
    free(map->functions);
    free(map->frames);
    free(map->samples);
    free(map->vertices);
    free(map->edges);
    *map = (struct pd_merge_map){0};
}
