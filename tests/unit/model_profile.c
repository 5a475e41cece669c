/* Interning of functions, frames, stacks, contexts and samples. */
#include "model_builder.h"

TEST(each_field_tells_functions_apart) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    struct pd_text f = pd_text_of("f");
    struct pd_function_text functions[] = {{f}, {f, .file = f}, {f, .module = f}, {f, .line = 1}, {f, .variant = 1}};
    for (size_t i = 0; i < 2 * PD_COUNT_OF(functions); i++) {
        assert_int_equal(pd_profile_function(profile, functions[i % 5]), i % 5);
        assert_int_equal(pd_function_compare(pd_profile_function_text(profile, i % 5), functions[i % 5]), 0);
    }
    check_and_free(profile);
}

TEST(frames_keep_only_the_detail_asked_for) {
    for (int lines = 0; lines < 2; lines++) {
        struct pd_profile *profile = new_profile((struct pd_detail){.lines = lines});
        pd_function_id f = function_of(profile, 'f');
        pd_string_id text = pd_profile_string(profile, pd_text_of("f+0x10"));
        assert_int_equal(pd_profile_plain_frame(profile, f), 0);
        assert_int_equal(pd_profile_frame(profile, (struct pd_frame){f, .line = 7}), lines);
        assert_int_equal(pd_profile_frame(profile, (struct pd_frame){f, .line = 7}), lines);
        assert_int_equal(pd_profile_frame(profile, (struct pd_frame){f, .text = text}), 0);
        check_and_free(profile);
    }
}

TEST(a_frame_in_its_functions_own_file_names_no_file) {
    struct pd_profile *profile = new_profile((struct pd_detail){.lines = true});
    pd_function_id f = pd_profile_function(profile, (struct pd_function_text){pd_text_of("f"), pd_text_of("f.c")});
    pd_frame_id frame = pd_profile_frame(profile, (struct pd_frame){f, .line = 7});
    assert_int_equal(pd_profile_frame(profile, (struct pd_frame){f, profile->functions.items[f].file, 7}), frame);
    check_and_free(profile);
}

TEST(stacks_share_their_callers) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    assert_int_equal(stack_of(profile, "abc"), 3);
    assert_int_equal(stack_of(profile, "ac"), 4);
    assert_int_equal(stack_of(profile, "ac"), 4);
    assert_int_equal(stack_of(profile, "ab"), 2);
    assert_int_equal(pd_stacks_depth(&profile->stacks), 3);
    /* The frames a, b and c are 0, 1 and 2. */
    assert_int_equal(pd_stacks_find(&profile->stacks, 1, 1), 2);
    assert_int_equal(pd_stacks_find(&profile->stacks, 1, 2), 4);
    assert_int_equal(pd_stacks_find(&profile->stacks, 1, 0), PD_NONE);
    assert_int_equal(pd_stacks_find(&profile->stacks, 3, 0), PD_NONE);
    pd_stack_id *siblings = pd_stacks_next_siblings(&profile->stacks);
    assert_memory_equal(siblings, ((pd_stack_id[]){0, 0, 4, 0, 0}), 5 * sizeof *siblings);
    free(siblings);
    check_and_free(profile);
}

TEST(leaf_first_frames_continue_a_stack) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    pd_stack_id whole = stack_of(profile, "abc");
    pd_ids frames = {0};
    pd_stacks_unwind(&profile->stacks, whole, &frames);
    assert_int_equal(frames.count, 3);
    assert_int_equal(pd_stacks_of_leaf_first(&profile->stacks, PD_ROOT, frames.items, 3), whole);
    assert_int_equal(pd_stacks_of_leaf_first(&profile->stacks, stack_of(profile, "a"), frames.items, 2), whole);
    PD_RELEASE(frames);
    check_and_free(profile);
}

TEST(accumulating_adds_to_every_ancestor) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    stack_of(profile, "abc");
    stack_of(profile, "ad");
    stack_of(profile, "e");
    double costs[] = {1, 2, 4, 8, 16, 32};
    pd_stacks_accumulate(&profile->stacks, costs);
    assert_memory_equal(costs, ((double[]){63, 30, 12, 8, 16, 32}), sizeof costs);
    check_and_free(profile);
}

static struct pd_label_text label(const char *key, const char *value) {
    return (struct pd_label_text){pd_text_of(key), pd_text_of(value)};
}

TEST(a_context_is_a_set) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    struct pd_label_text labels[] = {label("route", "/cart"), label("tenant", "x"), label("route", "/cart"),
                                     label("cpu", ""), label("route", "/about")};
    assert_int_equal(pd_profile_context(profile, labels, 0), PD_EMPTY_CONTEXT);
    assert_int_equal(pd_profile_context(profile, labels + 3, 1), PD_EMPTY_CONTEXT);
    assert_int_equal(pd_profile_context(profile, labels, 2), 1);
    assert_int_equal(pd_profile_context(profile, labels + 1, 2), 1);
    assert_int_equal(pd_profile_context(profile, labels, 4), 1);
    assert_int_equal(pd_profile_context(profile, labels, 5), 2);
    assert_int_equal(profile->labels.count, 2 + 3);
    assert_text(pd_context_label(profile, 1, "tenant"), "x");
    assert_text(pd_context_label(profile, 1, "route"), "/cart");
    assert_text(pd_context_label(profile, 1, "cpu"), "");
    assert_text(pd_context_label(profile, 2, "route"), "/about");
    check_and_free(profile);
}

TEST(a_thread_is_two_labels) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    struct pd_label_text labels[] = {label("thread id", "7"), label("thread", "worker")};
    pd_context_id context = pd_profile_context(profile, labels, 2);
    assert_int_equal(thread_of(profile, "worker", "7"), context);
    assert_int_equal(thread_of(profile, "", ""), PD_EMPTY_CONTEXT);
    assert_int_not_equal(thread_of(profile, "worker", "8"), context);
    assert_int_not_equal(thread_of(profile, "7", ""), thread_of(profile, "", "7"));
    assert_text(pd_context_thread(profile, context).name, "worker");
    assert_text(pd_context_thread(profile, context).id, "7");
    check_and_free(profile);
}

TEST(only_named_threads_forget_their_ids) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    struct pd_label_text labels[] = {label("thread id", "7"), label("thread", "worker"), label("zone", "east")};
    pd_context_id named = pd_profile_context(profile, labels, 3);
    pd_context_id unnamed = thread_of(profile, "", "8");
    pd_profile_forget_thread_ids(profile);
    assert_text(pd_context_thread(profile, named).name, "worker");
    assert_text(pd_context_thread(profile, named).id, "");
    assert_text(pd_context_label(profile, named, "zone"), "east");
    assert_text(pd_context_thread(profile, unnamed).id, "8");
    check_and_free(profile);
}

TEST(samples_add_up_by_stack_and_context) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    pd_metric_id bytes = pd_profile_metric(profile, pd_text_of("bytes"), PD_UNIT_BYTES, PD_KIND_TRACED);
    struct pd_new_sample on_worker = {stack_of(profile, "ab"), thread_of(profile, "worker", ""),
                                      PD_VALUES({0, 1}, {bytes, 64})};
    for (int i = 0; i < 2; i++) {
        add_stack(profile, "ab", 5);
        pd_profile_add_sample(profile, on_worker);
    }
    add_stack(profile, "a", 3);
    assert_int_equal(profile->samples.count, 3);
    assert_memory_equal(profile->metrics.items[0].sample_costs.items, ((double[]){10, 2, 3}), 3 * sizeof(double));
    assert_exactly(pd_metric_sample_cost(&profile->metrics.items[bytes], 1), 128);
    assert_exactly(pd_metric_sample_cost(&profile->metrics.items[bytes], 2), 0);
    assert_int_equal(pd_profile_frames_in_samples(profile), 5);
    check_and_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_tells_functions_apart),
        cmocka_unit_test(frames_keep_only_the_detail_asked_for),
        cmocka_unit_test(a_frame_in_its_functions_own_file_names_no_file),
        cmocka_unit_test(stacks_share_their_callers),
        cmocka_unit_test(leaf_first_frames_continue_a_stack),
        cmocka_unit_test(accumulating_adds_to_every_ancestor),
        cmocka_unit_test(a_context_is_a_set),
        cmocka_unit_test(a_thread_is_two_labels),
        cmocka_unit_test(only_named_threads_forget_their_ids),
        cmocka_unit_test(samples_add_up_by_stack_and_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
