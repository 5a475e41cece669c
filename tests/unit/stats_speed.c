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
    struct pd_speed speed = pd_speed_assume(NULL, runs);
    pd_speed_estimate(&speed, sides.of, &PD_NOISY_PARAMETERS);
    for (int side = 0; side < 2 && speed.is_estimated; side++) {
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

/* With a variance of 2.5 spread^2 a run, times the square of the side's mean. */
TEST(a_slower_machine) {
    struct pd_speed speed = SPEED(0.1, {5, 0.1, 1.3});
    assert_close(speed.factor, 1.3);
    assert_close(speed.shift, 0.3 / sqrt(2.5 * 0.01 * (1 + 1.3 * 1.3) / 5));
    assert_false(SPEED(0.1, {4, 0.1, 1.3}).is_estimated);
}

TEST(one_large_feature_cannot_pass_its_change_off_as_the_machine_s) {
    assert_close(SPEED(0, {1, 0.9, 3}, {9, 0.01, 1.2}).factor, 1.2);
}

TEST(sides_may_differ_in_their_number_of_runs) {
    for (size_t base_runs = 2; base_runs <= 7; base_runs += 5) {
        const size_t runs[] = {base_runs, 9 - base_runs};
        assert_close(SPEED_WITH(runs, 0.02, {10, 0.1, 1.3}).factor, 1.3);
    }
}

TEST(an_assumed_speed) {
    struct pd_speed even = pd_speed_assume(NULL, (size_t[]){2, 1});
    struct pd_speed given = pd_speed_assume(COSTS(10, 30, 40, 80), (size_t[]){2, 2});
    assert_memory_equal(even.scales, COSTS(1, 1, 1), 3 * sizeof(double));
    assert_memory_equal(given.scales, COSTS(0.5, 1.5, 2, 4), 4 * sizeof(double));
    assert_exactly(given.factor, 3);
    assert_exactly(given.rate, 3);
    assert_false(given.is_estimated);
    free(even.scales);
    free(given.scales);
}

TEST(a_new_factor_scales_the_head_alone) {
    struct pd_speed speed = pd_speed_assume(COSTS(10, 30, 40, 80), (size_t[]){2, 2});
    pd_speed_set_factor(&speed, 1.5, (size_t[]){2, 2});
    assert_memory_equal(speed.scales, COSTS(0.5, 1.5, 1, 2), 4 * sizeof(double));
    free(speed.scales);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slower_machine),
        cmocka_unit_test(one_large_feature_cannot_pass_its_change_off_as_the_machine_s),
        cmocka_unit_test(sides_may_differ_in_their_number_of_runs),
        cmocka_unit_test(an_assumed_speed),
        cmocka_unit_test(a_new_factor_scales_the_head_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
