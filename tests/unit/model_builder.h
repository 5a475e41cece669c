/* Small profiles for tests, in which each function's name is one letter. */
#ifndef PD_MODEL_BUILDER_H
#define PD_MODEL_BUILDER_H

#include "unit.h"

#include "model/check.h"
#include "model/contexts.h"
#include "model/graph.h"

#define assert_text(text, expected) assert_true(pd_text_is(text, expected))

/* Its one metric, 0, is `time`. */
static inline struct pd_profile *new_profile(struct pd_detail detail) {
    struct pd_profile *profile = pd_profile_new(detail);
    profile->format = "test";
    pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
    return profile;
}

static inline void check_and_free(struct pd_profile *profile) {
    const char *fault = pd_profile_check(profile);
    assert_string_equal(fault ? fault : "valid", "valid");
    pd_profile_free(profile);
}

static inline pd_function_id function_of(struct pd_profile *profile, char letter) {
    return pd_profile_function(profile, (struct pd_function_text){.name = {&letter, 1}});
}

static inline pd_context_id thread_of(struct pd_profile *profile, const char *name, const char *id) {
    return pd_profile_thread(profile, pd_text_of(name), pd_text_of(id));
}

/* "ab" is the stack in which a calls b. */
static inline pd_stack_id stack_of(struct pd_profile *profile, const char *letters) {
    pd_stack_id stack = PD_ROOT;
    for (; *letters; letters++) {
        stack =
            pd_stacks_push(&profile->stacks, stack, pd_profile_plain_frame(profile, function_of(profile, *letters)));
    }
    return stack;
}

static inline void add_stack(struct pd_profile *profile, const char *letters, double cost) {
    pd_profile_add_sample(profile,
                          (struct pd_new_sample){stack_of(profile, letters), PD_EMPTY_CONTEXT, PD_VALUES({0, cost})});
}

static inline double cost_of(struct pd_profile *profile, const char *letters) {
    pd_sample_id sample = pd_profile_sample(profile, stack_of(profile, letters), PD_EMPTY_CONTEXT);
    return pd_metric_sample_cost(&profile->metrics.items[0], sample);
}

static inline pd_vertex_id vertex_of(struct pd_profile *profile, char letter) {
    return pd_graph_vertex(profile, function_of(profile, letter), PD_EMPTY_CONTEXT);
}

static inline pd_edge_id edge_of(struct pd_profile *profile, const char *pair) {
    pd_vertex_id caller = vertex_of(profile, pair[0]);
    return pd_graph_edge(profile, caller, vertex_of(profile, pair[1]));
}

static inline void add_self(struct pd_profile *profile, char letter, double cost) {
    pd_graph_add_self(profile, vertex_of(profile, letter), 0, cost);
}

static inline void add_call(struct pd_profile *profile, const char *pair, double cost) {
    pd_graph_add_edge_cost(profile, edge_of(profile, pair), 0, (struct pd_edge_cost){PD_UNKNOWN, cost, cost});
}

static inline double total_of(struct pd_profile *profile, char letter) {
    return pd_metric_vertex_total(&profile->metrics.items[0], vertex_of(profile, letter));
}

static inline struct pd_edge_cost call_of(struct pd_profile *profile, const char *pair) {
    return pd_metric_edge_cost(&profile->metrics.items[0], edge_of(profile, pair));
}

/* m (1) calls a (2) and b (3), which call c (40) for 30 and for 10. */
static inline struct pd_profile *new_diamond(void) {
    struct pd_profile *graph = new_profile((struct pd_detail){0});
    add_self(graph, 'm', 1);
    add_self(graph, 'a', 2);
    add_self(graph, 'b', 3);
    add_self(graph, 'c', 40);
    add_call(graph, "ma", 32);
    add_call(graph, "mb", 13);
    add_call(graph, "ac", 30);
    add_call(graph, "bc", 10);
    pd_graph_derive_totals(graph);
    return graph;
}

#endif
