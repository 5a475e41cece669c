#include "model_builder.h"

static void assert_fault(const struct pd_profile *profile, const char *expected) {
    const char *fault = pd_profile_check(profile);
    assert_string_equal(fault ? fault : "valid", expected);
}

/* Damages one field of `profile`, and mends it again. */
#define ASSERT_FINDS(field, value, fault)                                                                              \
    do {                                                                                                               \
        __typeof__(profile->field) right = profile->field;                                                             \
        profile->field = (value);                                                                                      \
        assert_fault(profile, fault);                                                                                  \
        profile->field = right;                                                                                        \
    } while (0)

/* Each table ends just before the id that the tests use. */
static struct pd_profile *new_stacks(void) {
    struct pd_profile *profile = new_profile((struct pd_detail){.times = true});
    pd_profile_add_sample(profile, (struct pd_new_sample){stack_of(profile, "ab"), thread_of(profile, "worker", ""),
                                                          PD_VALUES({0, 1}), .has_time = true});
    return profile;
}

TEST(ids_out_of_range) {
    struct pd_profile *profile = new_stacks();
    pd_string_id no_string = pd_strings_count(&profile->strings);
    ASSERT_FINDS(functions.items[0].module, no_string, "a function's string is out of range");
    ASSERT_FINDS(frames.items[0].function, 2, "a frame's function is out of range");
    ASSERT_FINDS(frames.items[0].text, no_string, "a frame's string is out of range");
    ASSERT_FINDS(stacks.nodes.items[1].frame, 2, "a stack's frame is out of range");
    ASSERT_FINDS(contexts.items[1].label_count, 2, "a context's labels are out of range");
    ASSERT_FINDS(labels.items[0].value, no_string, "a label's string is out of range");
    ASSERT_FINDS(samples.items[0].stack, 3, "a sample's stack is out of range");
    ASSERT_FINDS(samples.items[0].context, 2, "a sample's context is out of range");
    ASSERT_FINDS(occurrences.items[0].sample, 1, "an occurrence's sample is out of range");
    ASSERT_FINDS(default_metric, 1, "the default metric is out of range");
    ASSERT_FINDS(metrics.items[0].basis, 1, "a metric's basis is out of range");
    check_and_free(profile);
}

TEST(faults_in_stacks_and_columns) {
    struct pd_profile *profile = new_stacks();
    ASSERT_FINDS(stacks.nodes.items[0].parent, 1, "stack 0 is not the root");
    ASSERT_FINDS(stacks.nodes.items[1].parent, 1, "a stack comes before its parent");
    ASSERT_FINDS(stacks.nodes.items[0].first_child, 2, "a stack's first child is not its child");
    ASSERT_FINDS(contexts.items[0].label_count, 1, "context 0 is not empty");
    ASSERT_FINDS(detail.times, false, "there are times that nobody asked for");
    ASSERT_FINDS(metrics.items[0].sample_costs.count, 2, "a column is longer than its table");
    ASSERT_FINDS(metrics.items[0].sample_costs.items[0], PD_UNKNOWN, "a sample's cost is not finite");
    ASSERT_FINDS(metrics.items[0].occurrence_costs.items[0], INFINITY, "an occurrence's cost is not finite");
    ASSERT_FINDS(shape, PD_SHAPE_GRAPH, "a graph has a stack of several frames");
    check_and_free(profile);
}

TEST(faults_in_a_graph) {
    struct pd_profile *profile = new_diamond();
    pd_context_id worker = thread_of(profile, "worker", "");
    pd_vertex_id on_worker = pd_graph_vertex(profile, function_of(profile, 'c'), worker);
    ASSERT_FINDS(shape, PD_SHAPE_STACKS, "a profile of stacks has vertices or edges");
    ASSERT_FINDS(samples.items[0].context, worker, "a graph has a sample without a vertex");
    ASSERT_FINDS(vertices.items[0].sample, 1, "a vertex and its sample disagree");
    ASSERT_FINDS(vertices.items[0].function, 1, "a vertex and its sample disagree");
    ASSERT_FINDS(vertices.items[0].calls, INFINITY, "a vertex's calls are infinite");
    ASSERT_FINDS(edges.items[0].callee, on_worker + 1, "an edge's vertex is out of range");
    ASSERT_FINDS(edges.items[0].callee, on_worker, "an edge joins two contexts");
    ASSERT_FINDS(edges.items[0].calls, INFINITY, "an edge's calls are infinite");
    ASSERT_FINDS(metrics.items[0].vertex_totals.items[0], -INFINITY, "a vertex's total is infinite");
    ASSERT_FINDS(metrics.items[0].vertex_totals.items[0], PD_UNKNOWN, "valid");
    ASSERT_FINDS(metrics.items[0].edge_costs.items[0].entry, INFINITY, "an edge's cost is infinite");
    check_and_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_out_of_range),
        cmocka_unit_test(faults_in_stacks_and_columns),
        cmocka_unit_test(faults_in_a_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
