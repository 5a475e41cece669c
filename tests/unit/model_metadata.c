#include "unit.h"

#include "model/metadata.h"

TEST(an_absent_key_is_empty) {
    pd_metadata metadata = {0};
    assert_int_equal(pd_metadata_get(&metadata, PD_KEY_HOST).size, 0);
}

TEST(a_value_is_trimmed_and_replaces_the_earlier_one) {
    pd_metadata metadata = {0};
    pd_metadata_set(&metadata, "host", pd_text_of("first"));
    pd_metadata_set(&metadata, "hostname", pd_text_of("other"));
    pd_metadata_set(&metadata, "host", pd_text_of("  build 2 "));
    assert_int_equal(metadata.count, 2);
    assert_true(pd_text_is(pd_metadata_get(&metadata, "host"), "build 2"));
    assert_true(pd_text_is(pd_metadata_get(&metadata, "hostname"), "other"));
    pd_metadata_release(&metadata);
}

TEST(a_copy_outlives_the_original) {
    pd_metadata original = {0};
    pd_metadata_set(&original, "event", pd_text_of("cycles"));
    pd_metadata copy = pd_metadata_copy(&original);
    pd_metadata_set(&original, "event", pd_text_of("faults"));
    pd_metadata_release(&original);
    assert_true(pd_text_is(pd_metadata_get(&copy, "event"), "cycles"));
    pd_metadata_release(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_key_is_empty),
        cmocka_unit_test(a_value_is_trimmed_and_replaces_the_earlier_one),
        cmocka_unit_test(a_copy_outlives_the_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
