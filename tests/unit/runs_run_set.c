#include "model_builder.h"

#include "runs/calibrate.h"
#include "runs/run_set.h"

static struct pd_profile *new_run(const char *stack, double cost) {
    struct pd_profile *run = new_profile((struct pd_detail){0});
    add_stack(run, stack, cost);
    return run;
}

static void add(struct pd_run_set *set, struct pd_profile *run) {
    struct pd_error error;
    assert_true(pd_run_set_add(set, run, "run", &error));
}

static double packed_at(struct pd_packed packed, pd_id id) {
    double cost = 0;
    for (struct pd_unpacking at = {packed}; pd_unpack_next(&at);) {
        cost += at.id == id ? at.cost : 0;
    }
    return cost;
}

static double cost_in_run(struct pd_run_set *set, size_t index, pd_metric_id metric, const char *stack) {
    const struct pd_run *run = &set->runs.items[index];
    const struct pd_run_metric *own = pd_run_metric(run, metric);
    pd_sample_id sample = pd_profile_sample(set->sum, stack_of(set->sum, stack), PD_EMPTY_CONTEXT);
    return own->scale * packed_at(pd_run_metric(run, own->stored_in)->samples, sample);
}

TEST(each_run_keeps_what_it_added_to_the_sum) {
    struct pd_run_set set = {0};
    struct pd_profile *second = new_run("c", 4);
    add_stack(second, "ab", 6);
    second->metrics.items->sample_cost = 2; /* means nothing for traced times */
    add(&set, new_run("ab", 5));
    assert_int_equal(pd_run_metric(set.runs.items, 0)->samples.size, 0);
    add(&set, second);
    add(&set, new_run("c", 0.5));
    pd_run_sets_finish(&set, 1, NULL, 1);
    assert_exactly(cost_of(set.sum, "ab"), 11);
    assert_exactly(cost_of(set.sum, "c"), 4.5);
    for (size_t run = 0; run < 3; run++) {
        assert_exactly(cost_in_run(&set, run, 0, "ab"), ((double[]){5, 6, 0})[run]);
        assert_exactly(cost_in_run(&set, run, 0, "c"), ((double[]){0, 4, 0.5})[run]);
        assert_int_equal(set.functions_of_runs.items[run].items[0], ((uint64_t[]){3, 7, 4})[run]);
        assert_exactly(pd_run_metric(&set.runs.items[run], 0)->sample_cost, 0);
    }
    pd_run_set_release(&set);
}

TEST(a_graph_s_runs_keep_totals_and_calls) {
    struct pd_run_set set = {0};
    struct pd_profile *second = new_profile((struct pd_detail){0});
    add_self(second, 'c', 7);
    add_call(second, "bc", 7);
    pd_graph_derive_totals(second);
    add(&set, new_diamond());
    add(&set, second);
    for (size_t run = 0; run < 2; run++) {
        const struct pd_run_metric *own = pd_run_metric(&set.runs.items[run], 0);
        assert_exactly(packed_at(own->vertex_totals, vertex_of(set.sum, 'b')), run ? 7 : 13);
        assert_exactly(packed_at(own->edge_entries, edge_of(set.sum, "bc")), run ? 7 : 10);
    }
    struct pd_error error;
    assert_false(pd_run_set_add(&set, new_run("a", 1), "stacks", &error));
    assert_int_equal(set.runs.count, 2);
    pd_run_set_release(&set);
}

/* Its default metric is `name`. It has `time` too. */
static struct pd_profile *with_metric(const char *name, enum pd_unit unit) {
    struct pd_profile *run = new_run("a", 1);
    run->default_metric = pd_profile_metric(run, pd_text_of(name), unit, PD_KIND_TRACED);
    pd_profile_add_cost(run, 0, run->default_metric, 2);
    return run;
}

TEST(a_run_lacks_a_metric_that_it_has_not_or_has_in_another_unit) {
    for (int has_other_unit = 0; has_other_unit < 2; has_other_unit++) {
        struct pd_run_set set = {0};
        add(&set, with_metric("size", PD_UNIT_BYTES));
        add(&set, has_other_unit ? with_metric("size", PD_UNIT_COUNT) : new_run("a", 1));
        add(&set, with_metric("later", PD_UNIT_COUNT));
        assert_null(pd_run_lacking(&set, 0));
        assert_ptr_equal(pd_run_lacking(&set, 1), &set.runs.items[1]);
        assert_ptr_equal(pd_run_lacking(&set, 2), &set.runs.items[0]);
        pd_run_set_release(&set);
    }
}

static struct pd_profile *with_length(struct pd_profile *run, double length_ns) {
    run->length_ns = length_ns;
    pd_calibrate(run);
    return run;
}

static void assert_default(struct pd_profile *first, struct pd_profile *second, bool swaps, const char *name) {
    struct pd_run_set set = {0};
    add(&set, swaps ? second : first);
    add(&set, swaps ? first : second);
    pd_run_sets_finish(&set, 1, NULL, 1);
    assert_string_equal(set.sum->metrics.items[set.sum->default_metric].name, name);
    pd_run_set_release(&set);
}

TEST(the_default_metric_is_a_calibrated_one_else_a_shared_one_else_the_first_by_name) {
    for (int swaps = 0; swaps < 2; swaps++) {
        assert_default(with_metric("a", PD_UNIT_COUNT), with_length(with_metric("a", PD_UNIT_COUNT), 9), swaps, "time");
        assert_default(with_metric("a", PD_UNIT_COUNT), new_run("a", 1), swaps, "time");
        assert_default(with_metric("b", PD_UNIT_COUNT), with_metric("a", PD_UNIT_COUNT), swaps, "a");
    }
}

TEST(calibrated_costs_are_stored_in_their_basis) {
    struct pd_run_set set = {0};
    add(&set, with_length(new_run("a", 10), 50));
    add(&set, with_length(new_run("a", 20), 60));
    pd_run_sets_finish(&set, 1, NULL, 1);
    assert_string_equal(set.sum->metrics.items[0].name, "raw-time");
    assert_int_equal(set.sum->metrics.items[1].basis, 0);
    assert_exactly(set.sum->length_ns, 110);
    assert_exactly(cost_in_run(&set, 0, 1, "a"), 50);
    assert_exactly(cost_in_run(&set, 1, 1, "a"), 60);
    assert_int_equal(pd_run_metric(set.runs.items, 1)->samples.size, 0);
    pd_run_set_release(&set);
}

TEST(runs_that_share_out_different_metrics_have_no_basis) {
    struct pd_run_set set = {0};
    add(&set, with_length(with_metric("a", PD_UNIT_COUNT), 50));
    add(&set, with_length(with_metric("b", PD_UNIT_COUNT), 60));
    pd_run_sets_finish(&set, 1, NULL, 1);
    assert_int_equal(set.sum->metrics.items[set.sum->default_metric].basis, PD_NONE);
    assert_null(pd_run_lacking(&set, set.sum->default_metric));
    pd_run_set_release(&set);
}

TEST(a_file_s_own_time_is_not_the_calibrated_one) {
    for (int own = 0; own < 2; own++) {
        struct pd_run_set set = {0};
        for (int run = 0; run < 2; run++) {
            add(&set, with_length(new_run("a", 10), run == own ? 0 : 60));
        }
        pd_metric_id time = pd_profile_find_metric(set.sum, pd_text_of("time"));
        assert_ptr_equal(pd_run_lacking(&set, time), &set.runs.items[own]);
        pd_run_set_release(&set);
    }
}

static struct pd_profile *sampled(double samples, double period, const char *event) {
    struct pd_profile *run = new_run("a", samples);
    struct pd_metric *metric = run->metrics.items;
    metric->kind = PD_KIND_SAMPLED;
    metric->sample_cost = 1;
    metric->period = period;
    metric->counts_periods = true;
    pd_metadata_set(&run->metadata, PD_KEY_EVENT, pd_text_of(event));
    return run;
}

TEST(samples_are_counted_in_the_first_set_s_shortest_period) {
    for (size_t first = 0; first < 3; first++) {
        const double periods[] = {100, 400, 200};
        struct pd_run_set sets[2] = {0};
        for (size_t run = 0; run < 3; run++) {
            add(&sets[0], sampled(8, periods[(first + run) % 3], run == 1 ? "" : "cycles"));
        }
        add(&sets[1], sampled(8, 50, "cycles"));
        pd_run_sets_finish(sets, 2, NULL, 2);
        assert_exactly(cost_of(sets[0].sum, "a"), 8 + 32 + 16);
        assert_exactly(cost_of(sets[1].sum, "a"), 4);
        for (size_t run = 0; run < 3; run++) {
            double worth = periods[(first + run) % 3] / 100;
            assert_exactly(cost_in_run(&sets[0], run, 0, "a"), 8 * worth);
            assert_exactly(pd_run_metric(&sets[0].runs.items[run], 0)->sample_cost, worth);
        }
        pd_run_set_release(&sets[0]);
        pd_run_set_release(&sets[1]);
    }
}

TEST(other_events_weighted_costs_and_unknown_periods_are_not_scaled) {
    for (int kind = 0; kind < 6; kind++) {
        struct pd_run_set sets[2] = {0};
        struct pd_profile *other = sampled(8, kind % 3 == 0 ? 0 : 400, kind % 3 == 1 ? "faults" : "cycles");
        other->metrics.items->counts_periods = kind % 3 != 2;
        add(&sets[0], sampled(8, 100, "cycles"));
        add(&sets[kind / 3], other);
        pd_run_sets_finish(sets, 1 + kind / 3, NULL, 1);
        assert_exactly(cost_of(sets[kind / 3].sum, "a"), kind < 3 ? 16 : 8);
        pd_run_set_release(&sets[0]);
        pd_run_set_release(&sets[1]);
    }
}

/* One function of that name, in the given format. */
static struct pd_profile *named(const char *name, const char *format) {
    struct pd_profile *run = new_profile((struct pd_detail){0});
    run->format = format;
    pd_function_id function = pd_profile_function(run, (struct pd_function_text){.name = pd_text_of(name)});
    pd_stack_id stack = pd_stacks_push(&run->stacks, PD_ROOT, pd_profile_plain_frame(run, function));
    pd_profile_add_sample(run, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, PD_VALUES({0, 1})});
    return run;
}

TEST(parameters_are_ignored_only_where_formats_are_mixed) {
    for (int mixes = 0; mixes < 2; mixes++) {
        struct pd_run_set set = {0};
        add(&set, named("f(int)", "one"));
        add(&set, named("f", mixes ? "another" : "one"));
        add(&set, named("f(int)", "one"));
        pd_run_sets_finish(&set, 1, NULL, 1);
        assert_int_equal(set.aliases.leaders && set.aliases.leaders[0] == set.aliases.leaders[1], mixes);
        pd_run_set_release(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_run_keeps_what_it_added_to_the_sum),
        cmocka_unit_test(a_graph_s_runs_keep_totals_and_calls),
        cmocka_unit_test(a_run_lacks_a_metric_that_it_has_not_or_has_in_another_unit),
        cmocka_unit_test(the_default_metric_is_a_calibrated_one_else_a_shared_one_else_the_first_by_name),
        cmocka_unit_test(calibrated_costs_are_stored_in_their_basis),
        cmocka_unit_test(runs_that_share_out_different_metrics_have_no_basis),
        cmocka_unit_test(a_file_s_own_time_is_not_the_calibrated_one),
        cmocka_unit_test(samples_are_counted_in_the_first_set_s_shortest_period),
        cmocka_unit_test(other_events_weighted_costs_and_unknown_periods_are_not_scaled),
        cmocka_unit_test(parameters_are_ignored_only_where_formats_are_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
