#include "model/check.h"

#include "model/indexes.h"

#define REQUIRE(condition, fault)                                                                                      \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            return fault;                                                                                              \
        }                                                                                                              \
    } while (0)

static bool is_string(const struct pd_profile *profile, pd_string_id string) {
    return string < pd_strings_count(&profile->strings);
}

static const char *check_frames(const struct pd_profile *profile) {
    PD_EACH (function, profile->functions) {
        REQUIRE(is_string(profile, function->name) && is_string(profile, function->file) &&
                    is_string(profile, function->module),
                "a function's string is out of range");
    }
    PD_EACH (frame, profile->frames) {
        REQUIRE(frame->function < profile->functions.count, "a frame's function is out of range");
        REQUIRE(is_string(profile, frame->file) && is_string(profile, frame->text), "a frame's string is out of range");
    }
    return NULL;
}

static const char *check_stacks(const struct pd_profile *profile) {
    const struct pd_stack *nodes = profile->stacks.nodes.items;
    size_t count = profile->stacks.nodes.count;
    REQUIRE(count && nodes[PD_ROOT].parent == PD_ROOT && nodes[PD_ROOT].frame == PD_NONE, "stack 0 is not the root");
    for (pd_stack_id stack = 1; stack < count; stack++) {
        REQUIRE(nodes[stack].parent < stack, "a stack comes before its parent");
        REQUIRE(nodes[stack].frame < profile->frames.count, "a stack's frame is out of range");
    }
    for (pd_stack_id stack = 0; stack < count; stack++) {
        pd_stack_id child = nodes[stack].first_child;
        REQUIRE(child == PD_ROOT || (child < count && nodes[child].parent == stack),
                "a stack's first child is not its child");
    }
    return NULL;
}

static const char *check_contexts(const struct pd_profile *profile) {
    REQUIRE(profile->contexts.count && !profile->contexts.items[PD_EMPTY_CONTEXT].label_count,
            "context 0 is not empty");
    PD_EACH (context, profile->contexts) {
        REQUIRE((size_t)context->first_label + context->label_count <= profile->labels.count,
                "a context's labels are out of range");
    }
    PD_EACH (label, profile->labels) {
        REQUIRE(is_string(profile, label->key) && is_string(profile, label->value), "a label's string is out of range");
    }
    return NULL;
}

static const char *check_samples(const struct pd_profile *profile) {
    PD_EACH (sample, profile->samples) {
        REQUIRE(sample->stack < profile->stacks.nodes.count, "a sample's stack is out of range");
        REQUIRE(sample->context < profile->contexts.count, "a sample's context is out of range");
    }
    REQUIRE(profile->detail.times || !profile->occurrences.count, "there are times that nobody asked for");
    PD_EACH (occurrence, profile->occurrences) {
        REQUIRE(occurrence->sample < profile->samples.count, "an occurrence's sample is out of range");
        REQUIRE(occurrence->ongoing == PD_NONE ||
                    occurrence->ongoing <= profile->samples.items[occurrence->sample].stack,
                "an occurrence's ongoing calls are no part of its stack");
    }
    return NULL;
}

static const char *check_costs(const struct pd_metric *metric) {
    PD_EACH (cost, metric->sample_costs) {
        REQUIRE(isfinite(*cost), "a sample's cost is not finite");
    }
    PD_EACH (cost, metric->occurrence_costs) {
        REQUIRE(isfinite(*cost), "an occurrence's cost is not finite");
    }
    PD_EACH (total, metric->vertex_totals) {
        REQUIRE(!isinf(*total), "a vertex's total is infinite");
    }
    PD_EACH (cost, metric->edge_costs) {
        REQUIRE(!isinf(cost->self) && !isinf(cost->total) && !isinf(cost->entry), "an edge's cost is infinite");
    }
    return NULL;
}

static const char *check_metrics(const struct pd_profile *profile) {
    size_t count = profile->metrics.count;
    REQUIRE(profile->default_metric == PD_NONE || profile->default_metric < count,
            "the default metric is out of range");
    PD_EACH (metric, profile->metrics) {
        REQUIRE(metric->basis == PD_NONE || metric->basis < count, "a metric's basis is out of range");
        REQUIRE(metric->sample_costs.count <= profile->samples.count &&
                    metric->occurrence_costs.count <= profile->occurrences.count &&
                    metric->line_call_costs.count <= profile->samples.count &&
                    metric->vertex_totals.count <= profile->vertices.count &&
                    metric->edge_costs.count <= profile->edges.count,
                "a column is longer than its table");
        const char *fault = check_costs(metric);
        REQUIRE(!fault, fault);
    }
    return NULL;
}

/* PD_NONE for a sample on PD_ROOT. */
static pd_vertex_id vertex_of_sample(const struct pd_profile *profile, struct pd_sample sample) {
    if (sample.stack == PD_ROOT) {
        return PD_NONE;
    }
    return pd_indexes_find_vertex(profile->indexes, pd_profile_leaf_function(profile, sample.stack), sample.context);
}

static const char *check_graph(const struct pd_profile *profile) {
    if (profile->shape == PD_SHAPE_STACKS) {
        REQUIRE(!profile->vertices.count && !profile->edges.count, "a profile of stacks has vertices or edges");
        return NULL;
    }
    PD_EACH (sample, profile->samples) {
        REQUIRE(profile->stacks.nodes.items[sample->stack].parent == PD_ROOT, "a graph has a stack of several frames");
        REQUIRE(sample->stack == PD_ROOT || vertex_of_sample(profile, *sample) < profile->vertices.count,
                "a graph has a sample without a vertex");
    }
    const struct pd_vertex *vertices = profile->vertices.items;
    for (pd_vertex_id id = 0; id < profile->vertices.count; id++) {
        struct pd_vertex vertex = vertices[id];
        REQUIRE(vertex.sample < profile->samples.count &&
                    vertex_of_sample(profile, profile->samples.items[vertex.sample]) == id &&
                    pd_indexes_find_vertex(profile->indexes, vertex.function, vertex.context) == id,
                "a vertex and its sample disagree");
        REQUIRE(!isinf(vertex.calls), "a vertex's calls are infinite");
    }
    PD_EACH (edge, profile->edges) {
        REQUIRE(edge->caller < profile->vertices.count && edge->callee < profile->vertices.count,
                "an edge's vertex is out of range");
        REQUIRE(vertices[edge->caller].context == vertices[edge->callee].context, "an edge joins two contexts");
        REQUIRE(!isinf(edge->calls), "an edge's calls are infinite");
    }
    return NULL;
}

const char *pd_profile_check(const struct pd_profile *profile) {
    /* The order matters: each check follows ids that the earlier ones have found to be in range. */
    static const char *(*const CHECKS[])(const struct pd_profile *) = {check_frames,  check_stacks,  check_contexts,
                                                                       check_samples, check_metrics, check_graph};
    const char *fault = NULL;
    for (size_t i = 0; i < PD_COUNT_OF(CHECKS) && !fault; i++) {
        fault = CHECKS[i](profile);
    }
    return fault;
}
