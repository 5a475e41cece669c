#include "model_builder.h"

#include "runs/copies.h"

/* One function for each letter, with costs of `first`, `first + step` and so on. */
static struct pd_profile *new_run(const char *letters, double first, double step) {
    struct pd_profile *run = new_profile((struct pd_detail){0});
    for (int i = 0; letters[i]; i++) {
        add_stack(run, (char[]){letters[i], 0}, first + step * i);
    }
    return run;
}

/* These take over the runs. */
static struct pd_fingerprint fingerprint_of(struct pd_profile *run, size_t index, bool is_exact) {
    struct pd_fingerprint fingerprint = pd_run_fingerprint(run, index, is_exact);
    pd_profile_free(run);
    return fingerprint;
}

static bool may_repeat(struct pd_profile *run) {
    return fingerprint_of(run, 0, false).may_repeat;
}

static bool are_equal(struct pd_fingerprint a, struct pd_fingerprint b) {
    return a.content.low == b.content.low && a.content.high == b.content.high;
}

static bool are_alike(struct pd_profile *a, struct pd_profile *b) {
    return are_equal(fingerprint_of(a, 0, false), fingerprint_of(b, 0, false));
}

TEST(names_costs_length_and_place_in_the_file_tell_runs_apart) {
    assert_true(are_alike(new_run("abc", 1, 1), new_run("abc", 1, 1)));
    assert_false(are_alike(new_run("abc", 1, 1), new_run("abd", 1, 1)));
    assert_false(are_alike(new_run("abc", 1, 1), new_run("abc", 1, 2)));
    struct pd_profile *timed = new_run("abc", 1, 1);
    timed->length_ns = 5;
    assert_false(are_alike(new_run("abc", 1, 1), timed));
    assert_false(are_equal(fingerprint_of(new_run("a", 1, 1), 0, false), fingerprint_of(new_run("a", 1, 1), 1, false)));
}

TEST(stacks_and_threads_tell_runs_apart) {
    struct pd_profile *runs[4];
    for (int i = 0; i < 4; i++) {
        runs[i] = new_run("ab", 1, 1);
        pd_context_id thread = thread_of(runs[i], "worker", "");
        pd_profile_add_sample(runs[i], (struct pd_new_sample){stack_of(runs[i], i == 1 ? "ba" : "ab"),
                                                              i == 3 ? thread : PD_EMPTY_CONTEXT, PD_VALUES({0, 7})});
    }
    assert_false(are_alike(runs[0], runs[1]));
    assert_false(are_alike(runs[2], runs[3]));
}

TEST(a_graph_s_totals_and_calls_tell_runs_apart) {
    assert_true(are_alike(new_diamond(), new_diamond()));
    struct pd_profile *other = new_diamond();
    add_call(other, "ac", 1);
    assert_false(are_alike(new_diamond(), other));
    other = new_diamond();
    pd_graph_add_total(other, vertex_of(other, 'a'), 0, 1);
    assert_false(are_alike(new_diamond(), other));
}

static struct pd_profile *sampled(struct pd_profile *run, double sample_cost) {
    run->metrics.items[0].kind = PD_KIND_SAMPLED;
    run->metrics.items[0].sample_cost = sample_cost;
    return run;
}

TEST(five_measured_costs_do_not_repeat) {
    assert_false(may_repeat(new_run("abcde", 10, 10)));
    assert_true(may_repeat(new_run("abcd", 1, 1)));
    assert_true(may_repeat(new_run("abcde", 0, 1)));
}

TEST(round_numbers_of_samples_exact_counts_and_sizes_may_repeat) {
    assert_false(may_repeat(sampled(new_run("abcde", 5, 10), 1)));
    assert_true(may_repeat(sampled(new_run("abcde", 10, 20), 1)));
    assert_false(may_repeat(sampled(new_run("abcde", 10, 10), 100)));
    assert_true(may_repeat(sampled(new_run("abcde", 30, 30), 3)));
    assert_true(fingerprint_of(new_run("abcde", 1, 1), 0, true).may_repeat);
    struct pd_profile *sizes = new_run("abcde", 1, 1);
    sizes->metrics.items[0].unit = PD_UNIT_BYTES;
    assert_true(may_repeat(sizes));
}

TEST(a_run_that_cannot_repeat_is_a_copy_under_any_name) {
    struct pd_seen_runs seen = {0};
    assert_null(pd_find_original(&seen, (struct pd_fingerprint){{1}}, "a"));
    assert_null(pd_find_original(&seen, (struct pd_fingerprint){{2}}, "b"));
    assert_string_equal(pd_find_original(&seen, (struct pd_fingerprint){{2}}, "c"), "b");
    assert_string_equal(pd_find_original(&seen, (struct pd_fingerprint){{1}}, "d"), "a");
    pd_seen_runs_release(&seen);
}

TEST(one_that_may_repeat_is_a_copy_only_by_its_file) {
    struct pd_seen_runs seen = {0};
    struct pd_fingerprint run = {{1}, true};
    assert_null(pd_find_original(&seen, run, "absent/a.gz"));
    assert_null(pd_find_original(&seen, run, "absent/b"));
    assert_null(pd_find_original(&seen, (struct pd_fingerprint){{2}, true}, "absent/a"));
    const char *const copies[] = {"absent/a", "absent/a.zst", "absent/a.xz", "absent/a.bz2"};
    for (size_t i = 0; i < PD_COUNT_OF(copies); i++) {
        assert_string_equal(pd_find_original(&seen, run, copies[i]), "absent/a.gz");
    }
    assert_null(pd_find_original(&seen, run, "."));
    assert_string_equal(pd_find_original(&seen, run, "./."), ".");
    pd_seen_runs_release(&seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_costs_length_and_place_in_the_file_tell_runs_apart),
        cmocka_unit_test(stacks_and_threads_tell_runs_apart),
        cmocka_unit_test(a_graph_s_totals_and_calls_tell_runs_apart),
        cmocka_unit_test(five_measured_costs_do_not_repeat),
        cmocka_unit_test(round_numbers_of_samples_exact_counts_and_sizes_may_repeat),
        cmocka_unit_test(a_run_that_cannot_repeat_is_a_copy_under_any_name),
        cmocka_unit_test(one_that_may_repeat_is_a_copy_only_by_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
