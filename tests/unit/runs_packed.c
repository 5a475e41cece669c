#include "unit.h"

#include "runs/packed.h"

/* Returns the size in bytes. */
static size_t assert_round_trip(const double *costs, const pd_id *ids, size_t count) {
    struct pd_unpacking at = {pd_pack(costs, sizeof *costs, ids, count)};
    for (size_t row = 0; row < count; row++) {
        if (costs[row] != 0) {
            assert_true(pd_unpack_next(&at));
            assert_int_equal(at.id, ids ? ids[row] : row);
            assert_memory_equal(&at.cost, &costs[row], sizeof at.cost);
        }
    }
    assert_false(pd_unpack_next(&at));
    free(at.packed.bytes);
    return at.packed.size;
}

TEST(any_cost_comes_back_bit_for_bit) {
    const double costs[] = {1, 0, 127, 128, 16384, 0.5, -3, 1e-300, 0x1p53 - 1, 0x1p53, 1e300, INFINITY, NAN, 0};
    assert_round_trip(costs, NULL, PD_COUNT_OF(costs));
}

TEST(ids_may_come_in_any_order) {
    const pd_id ids[] = {5, 4, 4, 0, PD_NONE - 1, 0, 64, 1 << 20, 63};
    assert_round_trip((double[]){1, 2, 3, 4, 5, 6, 0, 8, 9}, ids, PD_COUNT_OF(ids));
}

TEST(the_longest_rows_fit) {
    assert_int_equal(assert_round_trip((double[]){0.5, -1}, (pd_id[]){PD_NONE - 1, 0}, 2), 2 * (5 + 1 + 8));
}

TEST(a_small_count_near_the_last_id_takes_two_bytes) {
    assert_int_equal(assert_round_trip((double[]){1, 127, 5}, (pd_id[]){63, 126, 63}, 3), 6);
}

TEST(zeros_take_nothing) {
    assert_int_equal(assert_round_trip((double[]){0, -0.0}, NULL, 2), 0);
    assert_int_equal(assert_round_trip(NULL, NULL, 0), 0);
}

TEST(a_stride_picks_one_column) {
    const double table[] = {1, 2, 3, 4, 5, 6};
    struct pd_unpacking at = {pd_pack(table + 1, 3 * sizeof *table, NULL, 2)};
    assert_true(pd_unpack_next(&at) && at.id == 0 && at.cost == 2);
    assert_true(pd_unpack_next(&at) && at.id == 1 && at.cost == 5);
    assert_false(pd_unpack_next(&at));
    free(at.packed.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cost_comes_back_bit_for_bit),
        cmocka_unit_test(ids_may_come_in_any_order),
        cmocka_unit_test(the_longest_rows_fit),
        cmocka_unit_test(a_small_count_near_the_last_id_takes_two_bytes),
        cmocka_unit_test(zeros_take_nothing),
        cmocka_unit_test(a_stride_picks_one_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
