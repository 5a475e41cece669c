/* Occurrences: from the builder, through a merge, and from the readers that keep times. */
#include "model_builder.h"

#include "model/merge.h"
#include "read/read.h"

static void add_span(struct pd_profile *profile, const char *letters, int64_t time_ns, uint64_t length_ns) {
    pd_profile_add_sample(profile, (struct pd_new_sample){stack_of(profile, letters), PD_EMPTY_CONTEXT,
                                                          PD_VALUES({0, (double)length_ns}), .has_time = true,
                                                          .time_ns = time_ns, .length_ns = length_ns});
}

static struct pd_profile *new_run(bool times) {
    struct pd_profile *profile = new_profile((struct pd_detail){.times = times});
    add_span(profile, "a", 10, 5);
    add_span(profile, "b", 20, 1);
    add_span(profile, "a", 30, 7);
    add_stack(profile, "a", 100);
    return profile;
}

/* The cost is that of the first metric. */
static void assert_occurrence(const struct pd_profile *profile, size_t row, const char *leaf, int64_t time_ns,
                              uint64_t length_ns, double cost) {
    assert_true(row < profile->occurrences.count);
    struct pd_occurrence occurrence = profile->occurrences.items[row];
    pd_function_id function = pd_profile_leaf_function(profile, profile->samples.items[occurrence.sample].stack);
    assert_string_equal(pd_profile_function_text(profile, function).name.data, leaf);
    assert_int_equal(occurrence.time_ns, time_ns);
    assert_int_equal(occurrence.length_ns, length_ns);
    assert_exactly(pd_metric_occurrence_cost(&profile->metrics.items[0], row), cost);
}

TEST(times_take_no_room_unless_asked_for) {
    struct pd_profile *profile = new_run(false);
    struct pd_profile *timed = new_run(true);
    pd_profile_merge(profile, timed, NULL);
    assert_null(profile->occurrences.items);
    assert_null(profile->metrics.items[0].occurrence_costs.items);
    assert_exactly(cost_of(profile, "a"), 224);
    check_and_free(timed);
    check_and_free(profile);
}

TEST(each_timed_sample_is_kept_and_scaled) {
    struct pd_profile *profile = new_run(true);
    assert_int_equal(profile->occurrences.count, 3);
    assert_exactly(cost_of(profile, "a"), 112);
    assert_occurrence(profile, 1, "b", 20, 1, 1);
    pd_metric_scale(&profile->metrics.items[0], &profile->metrics.items[0], 2);
    assert_occurrence(profile, 2, "a", 30, 7, 14);
    check_and_free(profile);
}

TEST(a_time_out_of_range_is_no_time) {
    struct pd_new_sample sample = {0};
    pd_new_sample_set_time(&sample, PD_UNKNOWN, 0);
    pd_new_sample_set_time(&sample, -1e19, 0);
    pd_new_sample_set_time(&sample, 0, 1e20);
    assert_false(sample.has_time);
}

TEST(a_merge_appends_the_occurrences_of_kept_samples) {
    struct pd_profile *from = new_run(true);
    struct pd_profile *into = pd_profile_new_like(from);
    add_span(into, "z", 99, 2);
    pd_profile_merge(into, from, &(struct pd_rewrite){.keep_samples = (bool[]){true, false}});
    assert_int_equal(into->occurrences.count, 3);
    assert_occurrence(into, 0, "z", 99, 2, 2);
    assert_occurrence(into, 1, "a", 10, 5, 5);
    assert_occurrence(into, 2, "a", 30, 7, 7);
    check_and_free(from);
    check_and_free(into);
}

TEST(occurrences_follow_moved_samples) {
    struct pd_profile *profile = new_run(true);
    struct pd_stacks old = pd_profile_take_stacks(profile);
    pd_stacks_release(&old);
    pd_stack_id joined = stack_of(profile, "xy");
    pd_profile_move_samples(profile, (pd_stack_id[]){PD_ROOT, joined, joined});
    assert_int_equal(profile->samples.count, 1);
    assert_exactly(cost_of(profile, "xy"), 113);
    assert_occurrence(profile, 1, "y", 20, 1, 1);
    check_and_free(profile);
}

static struct pd_profile *read_timed(const char *text) {
    struct pd_read_options options = {.detail.times = true, .jobs = 1};
    pd_profiles runs = {0};
    pd_warnings warnings = {0};
    struct pd_error error;
    struct pd_source *source = pd_source_of_stream(pd_stream_of_memory(pd_text_of(text)));
    assert_int_equal(pd_read_source("-", source, &options, &runs, &warnings, &error), PD_READ_DONE);
    struct pd_profile *profile = runs.items[0];
    PD_RELEASE(runs);
    pd_warnings_release(&warnings);
    return profile;
}

TEST(perf_script_gives_instants) {
    struct pd_profile *profile = read_timed("app 7 12.000250: 1000 cpu-clock:\n\t4010 f (/app)\n\n"
                                            "app 7 12.500000001: 2000 cpu-clock:\n\t4020 g (/app)\n\n");
    assert_int_equal(profile->occurrences.count, 2);
    assert_occurrence(profile, 0, "f", 12000250000, 0, 1000);
    assert_occurrence(profile, 1, "g", 12500000001, 0, 2000);
    check_and_free(profile);
}

TEST(a_v8_sample_lasts_until_the_next) {
    struct pd_profile *profile =
        read_timed("{\"startTime\": 100, \"endTime\": 110, \"samples\": [2, 2], \"timeDeltas\": [1, 3], \"nodes\": ["
                   "{\"id\": 1, \"callFrame\": {\"functionName\": \"(root)\"}, \"children\": [2]},"
                   "{\"id\": 2, \"callFrame\": {\"functionName\": \"f\"}}]}");
    assert_int_equal(profile->occurrences.count, 2);
    assert_occurrence(profile, 0, "f", 101000, 3000, 3000);
    assert_occurrence(profile, 1, "f", 104000, 6000, 6000);
    check_and_free(profile);
}

TEST(nested_spans_become_stretches) {
    struct pd_profile *profile =
        read_timed("[{\"ph\": \"X\", \"name\": \"f\", \"pid\": 1, \"tid\": 1, \"ts\": 1, \"dur\": 10},"
                   " {\"ph\": \"X\", \"name\": \"g\", \"pid\": 1, \"tid\": 1, \"ts\": 3, \"dur\": 5}]");
    assert_int_equal(profile->occurrences.count, 3);
    assert_occurrence(profile, 0, "f", 1000, 2000, 2000);
    assert_occurrence(profile, 1, "g", 3000, 5000, 5000);
    assert_occurrence(profile, 2, "f", 8000, 3000, 3000);
    check_and_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_take_no_room_unless_asked_for),
        cmocka_unit_test(each_timed_sample_is_kept_and_scaled),
        cmocka_unit_test(a_time_out_of_range_is_no_time),
        cmocka_unit_test(a_merge_appends_the_occurrences_of_kept_samples),
        cmocka_unit_test(occurrences_follow_moved_samples),
        cmocka_unit_test(perf_script_gives_instants),
        cmocka_unit_test(a_v8_sample_lasts_until_the_next),
        cmocka_unit_test(nested_spans_become_stretches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
