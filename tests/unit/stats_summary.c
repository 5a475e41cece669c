#include "stats_builder.h"

TEST(a_summary_by_hand) {
    struct pd_summary summary = pd_summarise(COSTS(1, 2, 6, -4, 14), NULL, (size_t[]){3, 2});
    assert_close(summary.means[PD_BASE], 3);
    assert_close(summary.means[PD_HEAD], 5);
    assert_close(summary.change, 2);
    assert_close(summary.squares[PD_BASE], 4 + 1 + 9);
    assert_close(summary.squares[PD_HEAD], 81 + 81);
    assert_close(summary.sizes[PD_BASE], 3);
    assert_close(summary.sizes[PD_HEAD], 9);
    assert_close(summary.size, 27.0 / 5);
    assert_close(pd_summary_variance(&summary), 176.0 / 3);
    assert_close(pd_summary_error(&summary, 6, 0.5), sqrt(2 + 3 + 3));
    assert_close(pd_summary_welch(&summary), 2 / sqrt(7.0 / 3 + 162.0 / 2));
}

TEST(each_value_is_divided_by_its_own_scale) {
    struct pd_summary summary = pd_summarise(COSTS(10, 20, 60, 80, 100), COSTS(1, 2, 3, 4, 5), (size_t[]){2, 3});
    assert_exactly(summary.means[PD_BASE], 10);
    assert_exactly(summary.means[PD_HEAD], 20);
    assert_exactly(pd_summary_squares(&summary), 0);
}

TEST(equal_values_have_no_variance_whatever_their_rounding) {
    struct pd_summary summary = pd_summarise(COSTS(0.1, 0.1, 0.1, 1e15, 1e15, 1e15), NULL, (size_t[]){3, 3});
    assert_exactly(pd_summary_variance(&summary), 0);
    assert_exactly(pd_summary_welch(&summary), INFINITY);
}

TEST(a_lone_run_shows_no_variance) {
    struct pd_summary pair = pd_summarise(COSTS(5, 3), NULL, (size_t[]){1, 1});
    assert_exactly(pd_summary_variance(&pair), 0);
    assert_exactly(pd_summary_welch(&pair), -INFINITY);
    struct pd_summary uneven = pd_summarise(COSTS(5, 8, 12), NULL, (size_t[]){1, 2});
    assert_close(pd_summary_variance(&uneven), 8);
    assert_close(pd_summary_welch(&uneven), 5.0 / 2);
    assert_exactly(pd_score(0, 0), 0);
}

static void assert_same(struct pd_summary sparse, struct pd_summary dense) {
    for (int side = 0; side < 2; side++) {
        assert_exactly(sparse.runs[side], dense.runs[side]);
        assert_near(sparse.means[side], dense.means[side], 1e-9);
        assert_near(sparse.squares[side], dense.squares[side], 1e-9);
        assert_near(sparse.sizes[side], dense.sizes[side], 1e-9);
    }
    assert_near(sparse.size, dense.size, 1e-9);
    assert_near(sparse.change, dense.change, 1e-9);
}

TEST(sparse_equals_dense_for_every_pattern_of_zeros) {
    const double *values = COSTS(3, -8, 21, 5, 13, -1, 34);
    const double *scales = COSTS(1, 0.5, 1.5, 2, 3, 0.25, 4);
    for (unsigned pattern = 0; pattern < 128; pattern++) {
        double costs[7];
        double sizes[7];
        size_t cells = 0;
        for (size_t run = 0; run < 7; run++) {
            costs[run] = pattern >> run & 1 ? values[run] : 0;
            sizes[run] = fabs(costs[run]);
            cells += costs[run] != 0;
        }
        struct sides sides = new_sides(3, 4, 1);
        add_feature(&sides, costs);
        assert_int_equal(sides.of[PD_BASE].features->count + sides.of[PD_HEAD].features->count, cells);
        assert_same(pd_summarise_feature(sides.of, 0, NULL), pd_summarise(costs, NULL, sides.runs));
        assert_same(pd_summarise_feature(sides.of, 0, scales), pd_summarise(costs, scales, sides.runs));
        assert_same(pd_summarise_totals(sides.of, scales), pd_summarise(sizes, scales, sides.runs));
        release_sides(&sides);
    }
}

TEST(features_add_up_by_run) {
    struct sides sides = new_sides(1, 2, 3);
    add_feature(&sides, COSTS(1, 0, 2));
    add_feature(&sides, COSTS(10, 20, 30));
    add_feature(&sides, COSTS(100, 200, 0));
    double *sums = pd_sum_features(sides.of, (uint32_t[]){2, 0}, 2);
    assert_memory_equal(sums, COSTS(101, 200, 2), 3 * sizeof *sums);
    pd_matrix_add_to(&sides.of[PD_HEAD], 1, -2, sums);
    assert_memory_equal(sums, COSTS(61, 140, 2), 3 * sizeof *sums);
    free(sums);
    release_sides(&sides);
}

TEST(a_rare_feature_takes_little_room) {
    struct pd_matrix matrix = pd_matrix_new(1000, 1);
    pd_matrix_set(&matrix, 0, 999, 1);
    assert_in_range(matrix.features->capacity, 1, 10);
    pd_matrix_release(&matrix);
}

TEST(a_series_grows_to_its_runs_and_no_further) {
    struct sides sides = new_sides(100, 3, 1);
    add_constant(&sides, 7, 9);
    assert_int_equal(sides.of[PD_BASE].features->capacity, 100);
    assert_int_equal(sides.of[PD_HEAD].features->capacity, 3);
    assert_exactly(pd_summarise_feature(sides.of, 0, NULL).change, 2);
    release_sides(&sides);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_by_hand),
        cmocka_unit_test(each_value_is_divided_by_its_own_scale),
        cmocka_unit_test(equal_values_have_no_variance_whatever_their_rounding),
        cmocka_unit_test(a_lone_run_shows_no_variance),
        cmocka_unit_test(sparse_equals_dense_for_every_pattern_of_zeros),
        cmocka_unit_test(features_add_up_by_run),
        cmocka_unit_test(a_rare_feature_takes_little_room),
        cmocka_unit_test(a_series_grows_to_its_runs_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
