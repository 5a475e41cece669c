#include "model_builder.h"

#include "query/run_costs.h"
#include "runs/calibrate.h"

struct sample {
    const char *stack;
    double cost;
};

static struct pd_profile *new_run(const struct sample *samples) {
    struct pd_profile *run = new_profile((struct pd_detail){0});
    for (; samples->stack; samples++) {
        add_stack(run, samples->stack, samples->cost);
    }
    return run;
}

#define RUN(...) new_run((struct sample[]){__VA_ARGS__, {0}})

struct fixture {
    struct pd_run_set sets[2];
    struct pd_study study;
    const struct pd_run_costs *costs;
};

static void add(struct fixture *fixture, int side, struct pd_profile *run) {
    struct pd_error error;
    assert_true(pd_run_set_add(&fixture->sets[side], run, "run", &error));
}

static void ask(struct fixture *fixture, struct pd_query query) {
    struct pd_error error;
    struct pd_run_set *head = fixture->sets[PD_HEAD].sum ? &fixture->sets[PD_HEAD] : NULL;
    pd_run_sets_finish(fixture->sets, head ? 2 : 1, NULL, 1);
    assert_true(pd_study_init(&fixture->study, &(struct pd_study_plan){fixture->sets, head, query, .jobs = 1}, &error));
    fixture->costs = pd_run_costs(&fixture->study, fixture->study.chosen);
    assert_ptr_equal(pd_run_costs(&fixture->study, fixture->study.chosen), fixture->costs);
}

static void release(struct fixture *fixture) {
    pd_study_release(&fixture->study);
    pd_run_set_release(&fixture->sets[PD_BASE]);
    pd_run_set_release(&fixture->sets[PD_HEAD]);
}

/* Frees `actual`. */
static void assert_by_run(const struct pd_study *study, double *actual, const double *expected) {
    for (size_t run = 0; run < pd_study_runs(study); run++) {
        if (isnan(expected[run])) {
            assert_true(isnan(actual[run]));
        } else {
            assert_near(actual[run], expected[run], 1e-9);
        }
    }
    free(actual);
}

static void assert_row(struct fixture *fixture, const char *name, enum pd_scope scope, const double *expected) {
    const struct pd_study *study = &fixture->study;
    double *conversions = pd_run_conversions(study, study->chosen);
    double *costs = PD_NEW(double, pd_study_runs(study));
    for (pd_id row = 0; row < study->rows.count; row++) {
        if (pd_text_is(pd_row_text(study, row).name, name)) {
            pd_add_row_runs(study, study->chosen, row, scope, conversions, costs);
        }
    }
    free(conversions);
    assert_by_run(study, costs, expected);
}

/* `sizes` count negative costs by magnitude. */
static void assert_wholes(struct fixture *fixture, const double *overalls, const double *sizes) {
    assert_by_run(&fixture->study, pd_run_overalls(&fixture->study, fixture->study.chosen), overalls);
    for (size_t side = 0; side < fixture->study.side_count; side++) {
        for (size_t run = 0; run < fixture->study.sides[side].runs; run++, sizes++) {
            assert_exactly(fixture->costs->matrices[PD_SELF][side].totals[run], *sizes);
            assert_exactly(fixture->costs->matrices[PD_TOTAL][side].totals[run], *sizes);
        }
    }
}

static void add_stacks(struct fixture *fixture) {
    add(fixture, PD_BASE, RUN({"mab", 1}, {"maba", 2}, {"mc", 4}, {"", 8}));
    add(fixture, PD_BASE, RUN({"mcb", 16}, {"m", 32}, {"ma", 64}));
    add(fixture, PD_BASE, RUN({"maba", 128}));
    add(fixture, PD_HEAD, RUN({"mab", 3}, {"d", 5}));
}

TEST(each_run_has_its_own_self_and_total_costs) {
    struct fixture fixture = {0};
    add_stacks(&fixture);
    ask(&fixture, (struct pd_query){0});
    assert_row(&fixture, "a", PD_SELF, COSTS(2, 64, 128, 0));
    assert_row(&fixture, "a", PD_TOTAL, COSTS(3, 64, 128, 3));
    assert_row(&fixture, "b", PD_SELF, COSTS(1, 16, 0, 3));
    assert_row(&fixture, "b", PD_TOTAL, COSTS(3, 16, 128, 3));
    assert_row(&fixture, "m", PD_TOTAL, COSTS(7, 112, 128, 3));
    assert_row(&fixture, "d", PD_SELF, COSTS(0, 0, 0, 5));
    assert_wholes(&fixture, COSTS(15, 112, 128, 8), COSTS(15, 112, 128, 8));
    assert_true(fixture.costs->has_plain_totals);
    assert_exactly(fixture.costs->matrices[PD_SELF]->sample_cost, 0);
    release(&fixture);
}

TEST(filters_apply_to_each_run) {
    struct pd_regex *a = NULL;
    struct pd_regex *b = NULL;
    struct pd_error error;
    assert_true(pd_regex_add(&a, "a", &error) && pd_regex_add(&b, "b", &error));
    struct fixture fixture = {0};
    add_stacks(&fixture);
    ask(&fixture, (struct pd_query){.focus = b, .hide = a});
    assert_row(&fixture, "b", PD_SELF, COSTS(3, 16, 128, 3));
    assert_row(&fixture, "c", PD_TOTAL, COSTS(0, 16, 0, 0));
    assert_wholes(&fixture, COSTS(3, 16, 128, 3), COSTS(3, 16, 128, 3));
    release(&fixture);
    pd_regex_free(a);
    pd_regex_free(b);
}

TEST(a_thread_s_total_is_its_self_cost) {
    struct fixture fixture = {0};
    add(&fixture, PD_BASE, new_diamond());
    add(&fixture, PD_BASE, new_diamond());
    ask(&fixture, (struct pd_query){.grouping = PD_BY_THREAD});
    assert_row(&fixture, "(unnamed)", PD_SELF, COSTS(46, 46));
    assert_row(&fixture, "(unnamed)", PD_TOTAL, COSTS(46, 46));
    release(&fixture);
}

/* In it, b calls c, which calls itself. */
static struct pd_profile *new_chain(void) {
    struct pd_profile *graph = new_profile((struct pd_detail){0});
    add_self(graph, 'c', 7);
    add_self(graph, 'b', 2);
    add_call(graph, "bc", 7);
    pd_graph_derive_totals(graph);
    add_call(graph, "cc", 3);
    return graph;
}

static void add_graphs(struct fixture *fixture) {
    add(fixture, PD_BASE, new_diamond());
    add(fixture, PD_BASE, new_chain());
}

TEST(a_graph_s_runs_have_their_own_totals) {
    struct fixture fixture = {0};
    add_graphs(&fixture);
    ask(&fixture, (struct pd_query){0});
    assert_row(&fixture, "b", PD_SELF, COSTS(3, 2));
    assert_row(&fixture, "b", PD_TOTAL, COSTS(13, 9));
    assert_row(&fixture, "m", PD_TOTAL, COSTS(46, 0));
    release(&fixture);
}

TEST(calls_within_a_group_count_once) {
    struct fixture fixture = {0};
    add_graphs(&fixture);
    ask(&fixture, (struct pd_query){.grouping = PD_BY_MODULE});
    assert_row(&fixture, "[unknown]", PD_SELF, COSTS(46, 9));
    assert_row(&fixture, "[unknown]", PD_TOTAL, COSTS(46, 9));
    release(&fixture);
}

TEST(what_is_unknown_in_the_sum_is_unknown_in_every_run) {
    struct fixture fixture = {0};
    add_graphs(&fixture);
    ask(&fixture, (struct pd_query){.grouping = PD_BY_LINE});
    assert_row(&fixture, "b", PD_SELF, COSTS(3, 2));
    assert_row(&fixture, "b", PD_TOTAL, COSTS(NAN, NAN));
    release(&fixture);
}

TEST(without_self_costs_a_run_is_as_large_as_its_totals) {
    struct fixture fixture = {0};
    for (int run = 1; run <= 2; run++) {
        struct pd_profile *timers = new_profile((struct pd_detail){0});
        timers->self_unknown = true;
        pd_graph_add_total(timers, vertex_of(timers, 'a'), 0, 10 * run);
        pd_graph_add_total(timers, vertex_of(timers, 'b'), 0, run);
        add(&fixture, PD_BASE, timers);
    }
    ask(&fixture, (struct pd_query){0});
    assert_row(&fixture, "a", PD_SELF, COSTS(NAN, NAN));
    assert_wholes(&fixture, COSTS(0, 0), COSTS(11, 22));
    assert_false(fixture.costs->has_plain_totals);
    release(&fixture);
}

TEST(one_run_with_negative_costs_makes_the_totals_not_plain) {
    for (int odd = 0; odd < 4; odd++) {
        struct fixture fixture = {0};
        double overalls[4];
        for (int run = 0; run < 4; run++) {
            add(&fixture, run / 2, RUN({"a", 995}, {"b", run == odd ? -5 : 5}));
            overalls[run] = run == odd ? 990 : 1000;
        }
        ask(&fixture, (struct pd_query){0});
        assert_wholes(&fixture, overalls, COSTS(1000, 1000, 1000, 1000));
        assert_false(fixture.costs->has_plain_totals);
        release(&fixture);
    }
}

/* In single precision, 2^24 + 3 becomes 2^24 + 4. */
TEST(a_run_s_size_keeps_its_full_precision) {
    struct fixture fixture = {0};
    add(&fixture, PD_BASE, RUN({"a", 0x1p24 + 3}));
    add(&fixture, PD_BASE, RUN({"b", -0x1p24 - 3}));
    ask(&fixture, (struct pd_query){0});
    assert_wholes(&fixture, COSTS(0x1p24 + 3, -0x1p24 - 3), COSTS(0x1p24 + 3, 0x1p24 + 3));
    release(&fixture);
}

static struct pd_profile *sampled(double sample_cost, double length_ns) {
    struct pd_profile *run = RUN({"a", 30}, {"b", 10});
    run->metrics.items->kind = PD_KIND_SAMPLED;
    run->metrics.items->sample_cost = sample_cost;
    run->length_ns = length_ns;
    pd_calibrate(run);
    return run;
}

TEST(a_sample_costs_the_larger_of_the_sides_means) {
    for (int larger = 0; larger < 2; larger++) {
        struct fixture fixture = {0};
        add(&fixture, larger, sampled(2, 0));
        add(&fixture, larger, sampled(10, 0));
        add(&fixture, 1 - larger, sampled(5, 0));
        ask(&fixture, (struct pd_query){0});
        for (int i = 0; i < 4; i++) {
            assert_exactly(fixture.costs->matrices[i / 2][i % 2].sample_cost, 6);
        }
        release(&fixture);
    }
}

TEST(costs_that_are_only_called_sampled_have_samples_of_one) {
    struct fixture fixture = {0};
    add_stacks(&fixture);
    ask(&fixture, (struct pd_query){.kind = &(enum pd_kind){PD_KIND_SAMPLED}});
    assert_exactly(fixture.costs->matrices[PD_SELF]->sample_cost, 1);
    release(&fixture);
}

TEST(calibrated_costs_follow_each_run_s_length) {
    struct fixture fixture = {0};
    for (int run = 0; run < 3; run++) {
        add(&fixture, run > 0, sampled(1, 400 * (run + 1)));
    }
    ask(&fixture, (struct pd_query){0});
    assert_by_run(&fixture.study, pd_run_conversions(&fixture.study, fixture.study.chosen), COSTS(10, 20, 30));
    assert_row(&fixture, "a", PD_SELF, COSTS(300, 600, 900));
    assert_wholes(&fixture, COSTS(400, 800, 1200), COSTS(400, 800, 1200));
    release(&fixture);
}

TEST(counts_of_samples_are_in_one_period) {
    struct fixture fixture = {0};
    for (int run = 0; run < 2; run++) {
        struct pd_profile *profile = sampled(1, 0);
        profile->metrics.items->counts_periods = true;
        profile->metrics.items->period = run ? 100 : 400;
        add(&fixture, PD_BASE, profile);
    }
    ask(&fixture, (struct pd_query){0});
    assert_row(&fixture, "a", PD_SELF, COSTS(120, 30));
    assert_wholes(&fixture, COSTS(160, 40), COSTS(160, 40));
    release(&fixture);
}

enum { DRAWN_RUNS = 4, LETTERS = 5 };

TEST(drawn_stacks_on_two_threads_agree_with_plain_counting) {
    double expected[2][LETTERS][DRAWN_RUNS] = {0};
    unsigned short seed[3] = {1, 2, 3};
    struct fixture fixture = {0};
    for (int run = 0; run < DRAWN_RUNS; run++) {
        struct pd_profile *profile = new_profile((struct pd_detail){0});
        for (int cost = 1; cost <= 200; cost++) {
            char stack[8] = {0};
            long depth = 1 + nrand48(seed) % 7;
            for (long i = 0; i < depth; i++) {
                stack[i] = (char)('a' + nrand48(seed) % LETTERS);
            }
            pd_context_id thread = thread_of(profile, cost % 2 ? "odd" : "even", "");
            pd_profile_add_sample(profile,
                                  (struct pd_new_sample){stack_of(profile, stack), thread, PD_VALUES({0, cost})});
            expected[PD_SELF][stack[depth - 1] - 'a'][run] += cost;
            for (int letter = 0; letter < LETTERS; letter++) {
                expected[PD_TOTAL][letter][run] += strchr(stack, 'a' + letter) ? cost : 0;
            }
        }
        add(&fixture, run / 2, profile);
    }
    ask(&fixture, (struct pd_query){0});
    for (int letter = 0; letter < LETTERS; letter++) {
        assert_row(&fixture, (char[]){(char)('a' + letter), 0}, PD_SELF, expected[PD_SELF][letter]);
        assert_row(&fixture, (char[]){(char)('a' + letter), 0}, PD_TOTAL, expected[PD_TOTAL][letter]);
    }
    release(&fixture);
}

TEST(a_total_that_one_run_does_not_know_is_unknown_in_all) {
    struct fixture fixture = {0};
    struct pd_profile *unsure = new_chain();
    pd_graph_add_total(unsure, vertex_of(unsure, 'b'), 0, PD_UNKNOWN);
    add(&fixture, PD_BASE, new_chain());
    add(&fixture, PD_BASE, unsure);
    ask(&fixture, (struct pd_query){0});
    assert_row(&fixture, "b", PD_TOTAL, COSTS(NAN, NAN));
    assert_row(&fixture, "c", PD_TOTAL, COSTS(7, 7));
    release(&fixture);
}

TEST(a_run_without_cost_makes_the_totals_not_plain) {
    struct fixture fixture = {0};
    add(&fixture, PD_BASE, RUN({"a", 1}));
    add(&fixture, PD_BASE, RUN({"a", 0}));
    ask(&fixture, (struct pd_query){0});
    assert_false(fixture.costs->has_plain_totals);
    release(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_run_has_its_own_self_and_total_costs),
        cmocka_unit_test(filters_apply_to_each_run),
        cmocka_unit_test(a_thread_s_total_is_its_self_cost),
        cmocka_unit_test(a_graph_s_runs_have_their_own_totals),
        cmocka_unit_test(calls_within_a_group_count_once),
        cmocka_unit_test(what_is_unknown_in_the_sum_is_unknown_in_every_run),
        cmocka_unit_test(without_self_costs_a_run_is_as_large_as_its_totals),
        cmocka_unit_test(one_run_with_negative_costs_makes_the_totals_not_plain),
        cmocka_unit_test(a_run_s_size_keeps_its_full_precision),
        cmocka_unit_test(a_sample_costs_the_larger_of_the_sides_means),
        cmocka_unit_test(costs_that_are_only_called_sampled_have_samples_of_one),
        cmocka_unit_test(calibrated_costs_follow_each_run_s_length),
        cmocka_unit_test(counts_of_samples_are_in_one_period),
        cmocka_unit_test(drawn_stacks_on_two_threads_agree_with_plain_counting),
        cmocka_unit_test(a_total_that_one_run_does_not_know_is_unknown_in_all),
        cmocka_unit_test(a_run_without_cost_makes_the_totals_not_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
