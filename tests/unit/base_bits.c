#include "unit.h"

#include "base/bits.h"

TEST(an_empty_set_has_no_member) {
    assert_int_equal(pd_bits_next(&(pd_bits){0}, 0), SIZE_MAX);
}

TEST(the_next_member_is_found_from_anywhere) {
    const size_t members[] = {0, 1, 31, 32, 63, 64, 130, 448, 511, SIZE_MAX};
    pd_bits bits = {0};
    for (size_t i = 0; i < 18; i++) {
        pd_bits_add(&bits, members[i * 4 % 9]);
    }
    size_t next = 0;
    for (size_t number = 0; number < 600; number++) {
        next += members[next] < number;
        assert_int_equal(pd_bits_next(&bits, number), members[next]);
    }
    PD_RELEASE(bits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_set_has_no_member),
        cmocka_unit_test(the_next_member_is_found_from_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
