/* Totals, calls and cycles of call graphs, and the stacks estimated from them. */
#include "model_builder.h"

#include "model/cycles.h"
#include "model/estimate.h"

/* m (1) calls a (2), which calls b (4). That calls a again, and z (8). Edges count nested calls again. */
static struct pd_profile *new_cycle(void) {
    struct pd_profile *graph = new_profile((struct pd_detail){0});
    add_self(graph, 'm', 1);
    add_self(graph, 'a', 2);
    add_self(graph, 'b', 4);
    add_self(graph, 'z', 8);
    add_call(graph, "ma", 14);
    add_call(graph, "ab", 19);
    add_call(graph, "ba", 7);
    add_call(graph, "bz", 8);
    return graph;
}

TEST(a_total_is_self_and_calls_to_others) {
    struct pd_profile *graph = new_diamond();
    add_call(graph, "cc", 100);
    pd_graph_derive_totals(graph);
    assert_exactly(total_of(graph, 'm'), 46);
    assert_exactly(total_of(graph, 'a'), 32);
    assert_exactly(total_of(graph, 'c'), 40);
    assert_exactly(call_of(graph, "cc").entry, 0);
    check_and_free(graph);
}

TEST(the_one_entrance_of_a_cycle_has_its_total) {
    struct pd_profile *graph = new_cycle();
    pd_graph_derive_totals(graph);
    assert_exactly(total_of(graph, 'm'), 15);
    assert_exactly(total_of(graph, 'a'), 14);
    assert_true(isnan(total_of(graph, 'b')));
    assert_true(isnan(call_of(graph, "ab").total));
    assert_exactly(call_of(graph, "ba").entry, 0);
    check_and_free(graph);
}

TEST(a_cycle_with_two_entrances_has_no_totals) {
    struct pd_profile *graph = new_cycle();
    add_call(graph, "mb", 0);
    pd_graph_derive_totals(graph);
    assert_true(isnan(total_of(graph, 'a')) && isnan(total_of(graph, 'b')));
    assert_exactly(total_of(graph, 'm'), 15);
    check_and_free(graph);
}

TEST(a_flat_list_has_no_totals) {
    struct pd_profile *graph = new_profile((struct pd_detail){0});
    add_self(graph, 'a', 1);
    pd_graph_derive_totals(graph);
    assert_true(graph->totals_unknown);
    check_and_free(graph);
}

TEST(self_costs_join_lines_and_keep_contexts_apart) {
    struct pd_profile *graph = new_profile((struct pd_detail){.lines = true});
    add_self(graph, 'a', 1);
    pd_vertex_id on_worker = pd_graph_vertex(graph, function_of(graph, 'a'), thread_of(graph, "worker", ""));
    pd_profile_add_cost(graph, pd_graph_line_sample(graph, on_worker, 0, 10), 0, 2);
    pd_profile_add_cost(graph, pd_graph_line_sample(graph, on_worker, 0, 11), 0, 4);
    double *selves = pd_graph_self_costs(graph, 0);
    assert_int_equal(graph->samples.count, 4);
    assert_memory_equal(selves, ((double[]){1, 6}), 2 * sizeof *selves);
    free(selves);
    check_and_free(graph);
}

TEST(an_unknown_part_spoils_costs_but_not_calls) {
    struct pd_profile *graph = new_profile((struct pd_detail){0});
    pd_vertex_id vertex = vertex_of(graph, 'a');
    assert_true(isnan(graph->vertices.items[vertex].calls));
    double parts[] = {2, PD_UNKNOWN, 3};
    for (size_t i = 0; i < PD_COUNT_OF(parts); i++) {
        pd_graph_add_total(graph, vertex, 0, parts[i]);
        pd_graph_add_calls(graph, vertex, parts[i]);
    }
    assert_true(isnan(total_of(graph, 'a')));
    assert_exactly(graph->vertices.items[vertex].calls, 5);
    pd_graph_add_calls_metric(graph);
    assert_exactly(pd_metric_total(&graph->metrics.items[1]), 5);
    check_and_free(graph);
}

TEST(components_come_callees_first) {
    struct pd_profile *graph = new_cycle();
    add_call(graph, "zy", 0);
    add_call(graph, "yx", 0);
    add_call(graph, "xz", 0);
    add_call(graph, "mx", 0);
    struct pd_cycles cycles = pd_cycles_find(graph);
    assert_int_equal(cycles.count, 3);
    /* m, a, b, z, y, x */
    assert_memory_equal(cycles.of_vertex, ((pd_id[]){2, 1, 1, 0, 0, 0}), 6 * sizeof(pd_id));
    assert_memory_equal(cycles.sizes, ((uint32_t[]){3, 2, 1}), 3 * sizeof(uint32_t));
    pd_cycles_release(&cycles);
    check_and_free(graph);
}

/* An estimate has the graph's functions under the same ids, and cannot look them up itself. */
static double estimated_cost(struct pd_profile *graph, struct pd_profile *estimate, const char *letters) {
    pd_stack_id stack = PD_ROOT;
    for (; *letters; letters++) {
        stack =
            pd_stacks_push(&estimate->stacks, stack, pd_profile_plain_frame(estimate, function_of(graph, *letters)));
    }
    return pd_metric_sample_cost(&estimate->metrics.items[0], pd_profile_sample(estimate, stack, PD_EMPTY_CONTEXT));
}

TEST(an_estimate_divides_a_callee_among_its_callers) {
    struct pd_profile *graph = new_diamond();
    struct pd_profile *proportional = pd_estimate_stacks(graph, 0, PD_SPLIT_PROPORTIONAL);
    struct pd_profile *equal = pd_estimate_stacks(graph, 0, PD_SPLIT_EQUAL);
    assert_true(proportional->is_estimated);
    assert_exactly(estimated_cost(graph, proportional, "mac"), 30);
    assert_exactly(estimated_cost(graph, proportional, "mbc"), 10);
    assert_exactly(estimated_cost(graph, equal, "mac"), 20);
    assert_exactly(estimated_cost(graph, equal, "mbc"), 20);
    assert_exactly(pd_metric_total(&equal->metrics.items[0]), 46);
    check_and_free(equal);
    check_and_free(proportional);
    check_and_free(graph);
}

TEST(an_estimate_folds_recursion) {
    struct pd_profile *graph = new_cycle();
    pd_graph_derive_totals(graph);
    struct pd_profile *stacks = pd_estimate_stacks(graph, 0, PD_SPLIT_PROPORTIONAL);
    assert_int_equal(stacks->samples.count, 4);
    assert_exactly(estimated_cost(graph, stacks, "ma"), 2);
    assert_exactly(estimated_cost(graph, stacks, "mabz"), 8);
    check_and_free(stacks);
    check_and_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_total_is_self_and_calls_to_others),
        cmocka_unit_test(the_one_entrance_of_a_cycle_has_its_total),
        cmocka_unit_test(a_cycle_with_two_entrances_has_no_totals),
        cmocka_unit_test(a_flat_list_has_no_totals),
        cmocka_unit_test(self_costs_join_lines_and_keep_contexts_apart),
        cmocka_unit_test(an_unknown_part_spoils_costs_but_not_calls),
        cmocka_unit_test(components_come_callees_first),
        cmocka_unit_test(an_estimate_divides_a_callee_among_its_callers),
        cmocka_unit_test(an_estimate_folds_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
