#include "model_builder.h"

#include "model/merge.h"

/* Takes over `from`. */
static void merge(struct pd_profile *into, struct pd_profile *from, const struct pd_rewrite *rewrite) {
    pd_profile_merge(into, from, rewrite);
    check_and_free(from);
}

static struct pd_profile *new_run(enum pd_combination combination, double ab, double ac) {
    struct pd_profile *run = new_profile((struct pd_detail){0});
    run->metrics.items[0].combination = combination;
    add_stack(run, "ab", ab);
    add_stack(run, "ac", ac);
    return run;
}

TEST(stacks_and_metrics_are_paired_by_name) {
    struct pd_profile *into = new_run(PD_COMBINE_SUM, 1, 2);
    struct pd_profile *from = pd_profile_new(into->detail);
    pd_metric_id bytes = pd_profile_metric(from, pd_text_of("bytes"), PD_UNIT_BYTES, PD_KIND_TRACED);
    pd_metric_id time = pd_profile_metric(from, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_TRACED);
    pd_profile_add_sample(
        from, (struct pd_new_sample){stack_of(from, "ac"), PD_EMPTY_CONTEXT, PD_VALUES({time, 10}, {bytes, 64})});
    merge(into, from, NULL);
    assert_exactly(cost_of(into, "ab"), 1);
    assert_exactly(cost_of(into, "ac"), 12);
    assert_exactly(pd_metric_total(&into->metrics.items[1]), 64);
    check_and_free(into);
}

TEST(contexts_are_paired_by_their_labels) {
    struct pd_profile *into = new_profile((struct pd_detail){0});
    struct pd_profile *from = new_profile((struct pd_detail){0});
    thread_of(into, "main", "");
    pd_context_id worker = thread_of(into, "worker", "");
    pd_profile_add_sample(from, (struct pd_new_sample){PD_ROOT, thread_of(from, "worker", "7"), PD_VALUES({0, 1})});
    pd_profile_add_sample(from, (struct pd_new_sample){PD_ROOT, thread_of(from, "worker", "8"), PD_VALUES({0, 2})});
    pd_profile_forget_thread_ids(from);
    merge(into, from, NULL);
    assert_int_equal(into->samples.count, 1);
    assert_int_equal(into->samples.items[0].context, worker);
    assert_exactly(pd_metric_total(&into->metrics.items[0]), 3);
    check_and_free(into);
}

TEST(a_rewrite_hides_frames_drops_samples_and_folds_repeats) {
    struct pd_profile *from = new_profile((struct pd_detail){0});
    add_stack(from, "aba", 1);
    add_stack(from, "ab", 2);
    add_stack(from, "a", 4);
    struct pd_profile *into = pd_profile_new_like(from);
    pd_frame_id frames[] = {pd_profile_plain_frame(into, function_of(into, 'a')), PD_NONE};
    merge(into, from, &(struct pd_rewrite){.frames = frames, .keep_samples = (bool[]){1, 1, 0}, .fold_repeats = true});
    assert_int_equal(into->stacks.nodes.count, 2);
    assert_exactly(cost_of(into, "a"), 3);
    check_and_free(into);
}

/* The diamond, with its functions m, a, b and c under these names. */
static struct pd_profile *regroup_diamond(const char *names) {
    struct pd_profile *from = new_diamond();
    struct pd_profile *into = pd_profile_new_like(from);
    pd_frame_id frames[4];
    for (size_t i = 0; i < PD_COUNT_OF(frames); i++) {
        frames[i] = pd_profile_plain_frame(into, function_of(into, names[i]));
    }
    merge(into, from, &(struct pd_rewrite){.frames = frames});
    return into;
}

TEST(a_call_inside_a_joined_vertex_counts_once) {
    struct pd_profile *graph = regroup_diamond("mmbc");
    assert_exactly(total_of(graph, 'm'), 46);
    assert_int_equal(graph->edges.count, 3);
    check_and_free(graph);
}

TEST(a_joined_vertex_that_is_entered_again_has_no_total) {
    struct pd_profile *graph = regroup_diamond("mabm");
    assert_true(isnan(total_of(graph, 'm')));
    assert_exactly(total_of(graph, 'a'), 32);
    check_and_free(graph);
}

TEST(the_highest_process_gives_a_runs_peak) {
    struct pd_profile *run = new_run(PD_COMBINE_PEAK, 5, 2);
    const double processes[][2] = {{3, 7}, {9, 0}};
    for (size_t i = 0; i < PD_COUNT_OF(processes); i++) {
        struct pd_profile *process = new_run(PD_COMBINE_PEAK, processes[i][0], processes[i][1]);
        pd_profile_add_process(run, process);
        check_and_free(process);
    }
    assert_exactly(cost_of(run, "ab"), 3);
    assert_exactly(cost_of(run, "ac"), 7);
    check_and_free(run);
}

TEST(a_peak_has_a_mean_but_no_divisor) {
    struct pd_profile *sum = new_run(PD_COMBINE_PEAK, 5, 2);
    merge(sum, new_run(PD_COMBINE_PEAK, 3, 8), NULL);
    pd_profile_average(sum, 2);
    pd_profile_divide(sum, 100, 100);
    assert_exactly(cost_of(sum, "ab"), 4);
    assert_exactly(cost_of(sum, "ac"), 5);
    check_and_free(sum);
}

TEST(a_graphs_totals_and_edges_add_up_too) {
    struct pd_profile *into = new_diamond();
    pd_metric_scale(&into->metrics.items[0], &into->metrics.items[0], 2);
    merge(into, new_diamond(), NULL);
    assert_exactly(cost_of(into, "c"), 120);
    assert_exactly(total_of(into, 'm'), 138);
    assert_exactly(call_of(into, "ac").total, 90);
    assert_exactly(call_of(into, "ac").entry, 90);
    check_and_free(into);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_and_metrics_are_paired_by_name),
        cmocka_unit_test(contexts_are_paired_by_their_labels),
        cmocka_unit_test(a_rewrite_hides_frames_drops_samples_and_folds_repeats),
        cmocka_unit_test(a_call_inside_a_joined_vertex_counts_once),
        cmocka_unit_test(a_joined_vertex_that_is_entered_again_has_no_total),
        cmocka_unit_test(the_highest_process_gives_a_runs_peak),
        cmocka_unit_test(a_peak_has_a_mean_but_no_divisor),
        cmocka_unit_test(a_graphs_totals_and_edges_add_up_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
