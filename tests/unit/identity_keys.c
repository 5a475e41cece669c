#include "model_builder.h"

#include <stdio.h>

#include "identity/keys.h"

enum { VERSIONS = 3 };

struct history {
    struct pd_profile *profiles[VERSIONS];
    struct pd_version versions[VERSIONS];
    size_t key_count;
};

/* Each version is a list of stacks, with blanks between them. They all cost the same. */
static struct history assign_keys(const char *const programs[VERSIONS]) {
    struct history history;
    for (size_t at = 0; at < VERSIONS; at++) {
        struct pd_profile *profile = history.profiles[at] = new_profile((struct pd_detail){0});
        char stack[8];
        int length = 0;
        for (const char *rest = programs[at]; sscanf(rest, "%7s%n", stack, &length) == 1; rest += length) {
            add_stack(profile, stack, 100);
        }
        struct pd_slice slice = pd_slice_new(profile, 0);
        history.versions[at] =
            (struct pd_version){{slice, pd_function_costs(slice), pd_present_functions(profile), .runs = 1}};
    }
    history.key_count = pd_assign_keys(history.versions, VERSIONS, PD_BY_FUNCTION);
    return history;
}

static pd_id key_of(const struct history *history, size_t at, char letter) {
    return history->versions[at].keys[function_of(history->profiles[at], letter)];
}

static void release(struct history *history) {
    for (size_t at = 0; at < VERSIONS; at++) {
        struct pd_version *version = &history->versions[at];
        pd_slice_release(&version->build.slice);
        free((void *)version->build.costs);
        free((void *)version->build.is_present);
        free(version->keys);
        free(version->is_renamed);
        pd_profile_free(history->profiles[at]);
    }
}

TEST(a_key_follows_a_function_through_two_renames) {
    struct history history = assign_keys((const char *[]){"mak mb", "mb mxk", "myk mb"});
    assert_int_equal(history.key_count, 4);
    assert_int_equal(key_of(&history, 0, 'a'), key_of(&history, 2, 'y'));
    assert_int_equal(key_of(&history, 0, 'b'), key_of(&history, 2, 'b'));
    assert_true(history.versions[1].is_renamed[function_of(history.profiles[1], 'x')]);
    assert_false(history.versions[1].is_renamed[function_of(history.profiles[1], 'b')]);
    release(&history);
}

TEST(a_function_that_comes_back_has_its_old_key) {
    struct history history = assign_keys((const char *[]){"ma mb", "ma", "mac mb ma"});
    assert_int_equal(history.key_count, 4);
    assert_int_equal(key_of(&history, 0, 'b'), key_of(&history, 2, 'b'));
    assert_int_equal(key_of(&history, 2, 'c'), 3);
    release(&history);
}

TEST(a_name_that_a_rename_left_free_is_a_new_function) {
    struct history history = assign_keys((const char *[]){"ma", "mx", "mx ma"});
    assert_int_equal(key_of(&history, 0, 'a'), key_of(&history, 2, 'x'));
    assert_int_equal(key_of(&history, 2, 'a'), 2);
    release(&history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_follows_a_function_through_two_renames),
        cmocka_unit_test(a_function_that_comes_back_has_its_old_key),
        cmocka_unit_test(a_name_that_a_rename_left_free_is_a_new_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
