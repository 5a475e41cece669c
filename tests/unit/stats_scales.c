#include "stats_builder.h"

#include "stats/scales.h"

/* The features' costs are in a run of 1,000. */
static pd_references references_of(const double *costs, size_t count) {
    struct sides sides = new_sides(1, 1, count);
    for (size_t i = 0; i < count; i++) {
        add_constant(&sides, costs[i], 2 * costs[i]);
    }
    sides.of[PD_BASE].totals[0] = 1000;
    sides.of[PD_HEAD].totals[0] = 2000;
    pd_references references = pd_find_references(sides.of, &PD_NOISY_PARAMETERS);
    release_sides(&sides);
    return references;
}

TEST(no_reference_weighs_more_than_the_fifth) {
    pd_references references = references_of(COSTS(10, 500, 20, 1.9, 100, 40, 30, 2), 8);
    const uint32_t features[] = {1, 4, 5, 6, 2, 0, 7};
    const double *costs = COSTS(500, 100, 40, 30, 20, 10, 2);
    assert_int_equal(references.count, 7);
    for (size_t i = 0; i < 7; i++) {
        assert_int_equal(references.items[i].feature, features[i]);
        assert_close(references.items[i].share, costs[i] / 1000);
        assert_close(references.items[i].weight, fmin(costs[i], 20) / 112);
    }
    PD_RELEASE(references);
}

TEST(five_references_are_needed) {
    pd_references five = references_of(COSTS(100, 100, 100, 100, 3), 5);
    pd_references four = references_of(COSTS(100, 100, 100, 100, 1), 5);
    assert_int_equal(five.count, 5);
    assert_int_equal(four.count, 0);
    PD_RELEASE(five);
    PD_RELEASE(four);
}

TEST(a_share_is_the_mean_of_the_runs_shares) {
    struct sides sides = new_sides(1, 2, 5);
    add_feature(&sides, COSTS(400, 0, 1600));
    for (int i = 0; i < 4; i++) {
        add_feature(&sides, COSTS(100, 100, 100));
    }
    pd_references references = pd_find_references(sides.of, &PD_NOISY_PARAMETERS);
    assert_close(references.items[0].share, (0.5 + 0 + 0.8) / 3);
    PD_RELEASE(references);
    release_sides(&sides);
}

static struct pd_reference REFERENCES[] = {{0, 0.1, 1}, {1, 0.2, 2}, {2, 0.1, 3}, {3, 0.5, 2}};

/* Releases the sides. */
static void assert_scales(struct sides *sides, const double *expected) {
    double *scales = pd_estimate_scales(sides->of, &(pd_references){REFERENCES, 4});
    for (size_t run = 0; run < sides->runs[PD_BASE] + sides->runs[PD_HEAD]; run++) {
        assert_close(scales[run], expected[run]);
    }
    free(scales);
    release_sides(sides);
}

/* Over their shares, the base's costs are all 100, then all 300. The head's first run has 0, 200, 400 and 9000 with the
 * weights 1, 2, 3 and 2, so the middle half holds 200 once and 400 three times. Its second has 100, 200, 300 and 800
 * with the weights 2, 3, 2 and 1. */
TEST(a_scale_is_the_weighted_mean_of_the_middle_half) {
    struct sides sides = new_sides(2, 2, 4);
    add_feature(&sides, COSTS(10, 30, 0, 80));
    add_feature(&sides, COSTS(20, 60, 40, 60));
    add_feature(&sides, COSTS(10, 30, 40, 20));
    add_feature(&sides, COSTS(50, 150, 4500, 50));
    assert_scales(&sides, COSTS(0.5, 1.5, 350.0 / 200, 225.0 / 200));
}

TEST(uneven_sides_keep_their_runs_apart) {
    for (size_t base_runs = 1; base_runs <= 3; base_runs += 2) {
        struct sides sides = new_sides(base_runs, 4 - base_runs, 4);
        for (int i = 0; i < 4; i++) {
            add_feature(&sides, COSTS(10, 20, 30, 50));
        }
        assert_scales(&sides, base_runs == 1 ? COSTS(1, 2, 3, 5) : COSTS(0.5, 1, 1.5, 2.5));
    }
}

TEST(totals_stand_in_for_all_runs_if_one_scale_is_zero) {
    for (int side = 0; side < 2; side++) {
        struct sides sides = new_sides(2, 1, 4);
        add_feature(&sides, side == PD_BASE ? COSTS(100, 270, 570) : COSTS(70, 270, 600));
        for (int i = 0; i < 3; i++) {
            add_feature(&sides, side == PD_BASE ? COSTS(0, 10, 10) : COSTS(10, 10, 0));
        }
        assert_scales(&sides, COSTS(0.5, 1.5, 3));
    }
}

TEST(a_scale_that_is_next_to_nothing_counts_as_zero) {
    struct sides sides = new_sides(1, 1, 4);
    add_feature(&sides, COSTS(1e6, 2e6));
    for (int i = 0; i < 3; i++) {
        add_feature(&sides, COSTS(1e-6, 1e-5));
    }
    assert_scales(&sides, COSTS(1, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_reference_weighs_more_than_the_fifth),
        cmocka_unit_test(five_references_are_needed),
        cmocka_unit_test(a_share_is_the_mean_of_the_runs_shares),
        cmocka_unit_test(a_scale_is_the_weighted_mean_of_the_middle_half),
        cmocka_unit_test(uneven_sides_keep_their_runs_apart),
        cmocka_unit_test(totals_stand_in_for_all_runs_if_one_scale_is_zero),
        cmocka_unit_test(a_scale_that_is_next_to_nothing_counts_as_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
