#include "stats_builder.h"

/* Features that are alike. */
struct alike {
    size_t count;
    double share; /* of each, on average */
    double ratio; /* of head to base */
};

/* For five runs: 1 + spread * (-2, -1, 0, 1, 2). */
static double pace(size_t run, size_t runs, double spread) {
    return 1 + spread * ((double)run - (double)(runs - 1) / 2);
}

/* Only the runs' pace is noisy. Both sides have the same totals, so that the shares are as given. */
static struct sides sides_of(const size_t runs[2], double spread, const struct alike *kinds) {
    size_t features = 0;
    for (const struct alike *kind = kinds; kind->count; kind++) {
        features += kind->count;
    }
    struct sides sides = new_sides(runs[PD_BASE], runs[PD_HEAD], features);
    for (int side = 0; side < 2; side++) {
        for (size_t run = 0; run < runs[side]; run++) {
            double total = sides.of[side].totals[run] = 1e6 * pace(run, runs[side], spread);
            size_t feature = 0;
            for (const struct alike *kind = kinds; kind->count; kind++) {
                double share = 2 * kind->share * (side == PD_BASE ? 1 : kind->ratio) / (1 + kind->ratio);
                for (size_t copy = 0; copy < kind->count; copy++) {
                    pd_matrix_set(&sides.of[side], feature++, run, share * total);
                }
            }
        }
    }
    return sides;
}

/* Checks that the scales follow the pace, and frees them. */
static struct pd_speed estimate(const size_t runs[2], double spread, const struct alike *kinds) {
    struct sides sides = sides_of(runs, spread, kinds);
    struct pd_speed speed = {0};
    bool can_tell = pd_speed_estimate(&speed, sides.of, &PD_NOISY_PARAMETERS);
    assert_int_equal(can_tell, speed.is_estimated);
    for (int side = 0; side < 2 && speed.scales; side++) {
        for (size_t run = 0; run < runs[side]; run++) {
            assert_close(speed.scales[side * runs[PD_BASE] + run],
                         (side == PD_BASE ? 1 : speed.factor) * pace(run, runs[side], spread));
        }
    }
    free(speed.scales);
    speed.scales = NULL;
    release_sides(&sides);
    return speed;
}

#define SPEED_WITH(runs, spread, ...) estimate(runs, spread, (struct alike[]){__VA_ARGS__, {0}})
#define SPEED(spread, ...) SPEED_WITH(((size_t[]){5, 5}), spread, __VA_ARGS__)

static double ratio_of_change(double change_over_mean) {
    return (2 + change_over_mean) / (2 - change_over_mean);
}

/* Without noise, the variance is 4/12 of the prior, (0.02 mu)^2. */
static double ratio_of_score(double score) {
    return ratio_of_change(score * 0.02 * sqrt(4.0 / 12 * (1.0 / 5 + 1.0 / 5 + 0.05)));
}

TEST(a_slower_machine) {
    struct pd_speed speed = SPEED(0.1, {5, 0.1, 1.3});
    assert_close(speed.factor, 1.3);
    assert_false(speed.is_doubtful);
    assert_near(speed.error, 0, 1e-9);
    assert_false(SPEED(0.1, {4, 0.1, 1.3}).is_estimated);
}

TEST(one_large_feature_cannot_pass_its_change_off_as_the_machine_s) {
    struct pd_speed speed = SPEED(0, {1, 0.9, 3}, {9, 0.01, 1.2});
    assert_close(speed.factor, 1.2);
    assert_false(speed.is_doubtful);
}

TEST(a_change_is_broad_once_a_fifth_of_the_weight_moved_three_standard_errors) {
    for (int sign = -1; sign <= 1; sign += 2) {
        assert_true(SPEED(0, {21, 0.01, ratio_of_score(sign * 3.1)}, {79, 0.01, 1}).is_doubtful);
        assert_false(SPEED(0, {21, 0.01, ratio_of_score(sign * 2.9)}, {79, 0.01, 1}).is_doubtful);
        assert_false(SPEED(0, {19, 0.01, ratio_of_score(sign * 3.1)}, {81, 0.01, 1}).is_doubtful);
    }
    assert_true(SPEED(0, {11, 0.01, 2}, {11, 0.01, 0.5}, {78, 0.01, 1}).is_doubtful);
}

static bool is_doubtful_with(size_t each_way, double score) {
    return SPEED(0, {each_way, 0.01, ratio_of_score(score)}, {each_way, 0.01, ratio_of_score(-score)},
                 {100 - 2 * each_way, 0.01, 1})
        .is_doubtful;
}

TEST(the_speed_is_doubtful_once_three_tenths_of_the_weight_moved_two_standard_errors) {
    assert_true(is_doubtful_with(16, 2.1));
    assert_false(is_doubtful_with(16, 1.9));
    assert_false(is_doubtful_with(14, 2.1));
}

TEST(after_a_broad_change_a_tenth_of_the_weight_that_stayed_sets_the_speed) {
    assert_close(SPEED(0, {11, 0.01, 1}, {74, 0.01, 0.7}, {15, 0.01, 0.3}).factor, 1);
    assert_close(SPEED(0, {11, 0.01, 1}, {74, 0.01, 1.5}, {15, 0.01, 3}).factor, 1);
    assert_close(SPEED(0, {9, 0.01, 1}, {76, 0.01, 0.7}, {15, 0.01, 0.3}).factor, 0.7);
    assert_close(SPEED(0, {15, 0.01, 1.1}, {70, 0.01, 1.5}, {15, 0.01, 3}).factor, 1.1);
    assert_close(SPEED(0, {15, 0.01, 1}, {85, 0.01, 0.7}).factor, 0.7);
}

TEST(references_within_a_quarter_of_that_group_keep_their_say) {
    assert_close(SPEED(0, {12, 0.01, 1.1}, {76, 0.01, 1.1 * 1.23}, {12, 0.01, 3}).factor, 1.1 * 1.23);
    assert_close(SPEED(0, {12, 0.01, 1.1}, {76, 0.01, 1.1 * 1.27}, {12, 0.01, 3}).factor, 1.1);
}

TEST(all_references_stay_if_none_is_near_its_group) {
    struct pd_speed speed = SPEED(0, {11, 0.01, 0.7}, {11, 0.01, 1 / 0.7}, {78, 0.01, 0.3});
    assert_close(speed.factor, 0.3);
    assert_true(speed.is_doubtful);
}

TEST(a_fifth_of_the_cost_sets_the_speed_if_it_moved_under_a_third_as_far_as_the_rest) {
    assert_close(SPEED(0, {1, 0.21, 1}, {20, 0.01, 0.5}).factor, 1);
    assert_close(SPEED(0, {2, 0.11, 1}, {30, 0.01, 0.5}).factor, 1);
    assert_close(SPEED(0, {1, 0.19, 1}, {20, 0.01, 0.5}).factor, 0.5);
    assert_close(SPEED(0, {1, 0.5, pow(2, 0.32)}, {20, 0.01, 2}).factor, pow(2, 0.32));
    assert_close(SPEED(0, {1, 0.5, pow(2, 0.35)}, {20, 0.01, 2}).factor, 2);
    assert_close(SPEED(0, {1, 0.5, pow(2, -0.35)}, {20, 0.01, 2}).factor, 2);
}

/* From 1 to 0.5, with a variance of 2.5 spread^2 a run, Welch's t is 0.5 / (spread sqrt(0.625)). */
TEST(but_only_if_the_rest_clearly_moved) {
    assert_close(SPEED(0.5 / sqrt(0.625) / 3.1, {1, 0.5, 1}, {20, 0.01, 0.5}).factor, 1);
    assert_close(SPEED(0.5 / sqrt(0.625) / 2.9, {1, 0.5, 1}, {20, 0.01, 0.5}).factor, 0.5);
}

/* The middle half of all ten holds half a weight of -0.4%, four of 0 and half a weight of 0.4%, and is symmetric.
 * Without the one that doubled it holds 0.75 of -0.4% and 3.75 of 0. */
TEST(the_error_is_how_far_changed_references_pull_the_factor) {
    struct pd_speed speed =
        SPEED(0, {3, 0.1, ratio_of_change(-0.004)}, {4, 0.1, 1}, {2, 0.1, ratio_of_change(0.004)}, {1, 0.1, 2});
    assert_close(speed.factor, 1);
    assert_near(speed.error, 1 / ratio_of_change(-0.004 * 0.75 / 4.5) - 1, 1e-6);
}

TEST(a_pull_downwards_counts_the_same) {
    struct pd_speed speed =
        SPEED(0, {3, 0.1, ratio_of_change(0.004)}, {4, 0.1, 1}, {2, 0.1, ratio_of_change(-0.004)}, {1, 0.1, 0.5});
    assert_near(speed.error, 1 - 1 / ratio_of_change(0.004 * 0.75 / 4.5), 1e-6);
}

/* Both groups are near each other, so the factor lies between them. */
TEST(if_every_reference_changed_none_can_show_an_error) {
    struct pd_speed speed = SPEED(0, {3, 0.1, 1.4}, {3, 0.1, 1.2});
    assert_true(speed.is_doubtful && speed.factor > 1.25 && speed.factor < 1.35);
    assert_exactly(speed.error, 0);
}

TEST(sides_may_differ_in_their_number_of_runs) {
    for (size_t base_runs = 2; base_runs <= 7; base_runs += 5) {
        const size_t runs[] = {base_runs, 9 - base_runs};
        assert_close(SPEED_WITH(runs, 0.02, {10, 0.1, 1.3}).factor, 1.3);
        assert_close(SPEED_WITH(runs, 0.02, {1, 0.5, pow(2, 0.32)}, {20, 0.01, 2}).factor, pow(2, 0.32));
        assert_close(SPEED_WITH(runs, 0.02, {1, 0.5, pow(2, 0.34)}, {20, 0.01, 2}).factor, 2);
    }
}

TEST(an_assumed_speed) {
    struct pd_speed even = pd_speed_assume(NULL, (size_t[]){2, 1});
    struct pd_speed given = pd_speed_assume(COSTS(10, 30, 40, 80), (size_t[]){2, 2});
    assert_memory_equal(even.scales, COSTS(1, 1, 1), 3 * sizeof(double));
    assert_memory_equal(given.scales, COSTS(0.5, 1.5, 2, 4), 4 * sizeof(double));
    assert_exactly(given.factor, 3);
    assert_false(given.is_estimated || given.is_doubtful);
    free(even.scales);
    free(given.scales);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slower_machine),
        cmocka_unit_test(one_large_feature_cannot_pass_its_change_off_as_the_machine_s),
        cmocka_unit_test(a_change_is_broad_once_a_fifth_of_the_weight_moved_three_standard_errors),
        cmocka_unit_test(the_speed_is_doubtful_once_three_tenths_of_the_weight_moved_two_standard_errors),
        cmocka_unit_test(after_a_broad_change_a_tenth_of_the_weight_that_stayed_sets_the_speed),
        cmocka_unit_test(references_within_a_quarter_of_that_group_keep_their_say),
        cmocka_unit_test(all_references_stay_if_none_is_near_its_group),
        cmocka_unit_test(a_fifth_of_the_cost_sets_the_speed_if_it_moved_under_a_third_as_far_as_the_rest),
        cmocka_unit_test(but_only_if_the_rest_clearly_moved),
        cmocka_unit_test(the_error_is_how_far_changed_references_pull_the_factor),
        cmocka_unit_test(a_pull_downwards_counts_the_same),
        cmocka_unit_test(if_every_reference_changed_none_can_show_an_error),
        cmocka_unit_test(sides_may_differ_in_their_number_of_runs),
        cmocka_unit_test(an_assumed_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
