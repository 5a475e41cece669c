#include "stats_builder.h"

/* Two-sided critical values of Student's t from the tables, by percent and degrees. */
static const double T_5_4 = 2.776445, T_5_8 = 2.306004, T_5_20 = 2.085963, T_1_4 = 4.604095, T_1_8 = 3.355387;

static const double THREE_A_SIDE = 1.0 / 3 + 1.0 / 3 + 0.05;

struct setting {
    double sample_cost;
    const double *scales;
    double shift;
    int coarser_side; /* the other's samples cost half as much */
    bool is_exact;
    bool is_for_causes;
};

/* Tests the first feature, as a feature and as plain costs, and releases the sides. */
static struct pd_test test_first(struct sides *sides, struct setting setting) {
    struct pd_speed speed = pd_speed_assume(setting.scales, sides->runs);
    speed.rate = 1;
    speed.shift = setting.shift;
    sides->of[setting.coarser_side].sample_cost = setting.sample_cost;
    sides->of[1 - setting.coarser_side].sample_cost = setting.sample_cost / 2;
    struct pd_noise noise =
        pd_noise_fit(sides->of, &speed, setting.is_exact ? &PD_EXACT_PARAMETERS : &PD_NOISY_PARAMETERS);
    noise.is_for_causes = setting.is_for_causes;
    struct pd_test test = pd_test_feature(&noise, 0);
    double *costs = pd_sum_features(sides->of, (uint32_t[]){0}, 1);
    struct pd_test dense = pd_test_costs(&noise, costs);
    assert_int_equal(dense.verdict, test.verdict);
    assert_close(dense.margin, test.margin);
    free(costs);
    free(speed.scales);
    release_sides(sides);
    return test;
}

static const struct setting TRACED = {0};
static const struct setting SAMPLED = {.sample_cost = 1};
static const struct setting EXACT = {.is_exact = true};

/* A feature that is constant on each side, beside one that holds the `rest`. */
static struct pd_test test_constant(struct setting setting, size_t runs, double base, double head, double rest) {
    struct sides sides = new_sides(runs, runs, 2);
    add_constant(&sides, base, head);
    add_constant(&sides, rest, rest);
    return test_first(&sides, setting);
}

/* SS / (d mu) is 10000/1500 for the first feature, and 0, 1 and 40 for the next. The last is too small to count. */
TEST(the_variance_is_drawn_towards_the_median_one) {
    struct sides sides = new_sides(3, 3, 5);
    add_feature(&sides, COSTS(900, 1000, 1100, 1900, 2000, 2100));
    add_constant(&sides, 500, 500);
    add_feature(&sides, COSTS(90, 100, 110, 90, 100, 110));
    add_feature(&sides, COSTS(800, 1000, 1200, 800, 1000, 1200));
    add_constant(&sides, 1, 1);
    struct pd_test test = test_first(&sides, TRACED);
    double prior = (1 + 10000.0 / 1500) / 2 / pow(1 - 2.0 / 36, 3) * 1500 + 30 * 30;
    double variance = (4 * prior + 40000) / 8;
    assert_int_equal(test.verdict, PD_REGRESSED);
    assert_close(test.estimate, 1000);
    assert_close(test.score, 1000 / sqrt(variance * THREE_A_SIDE));
    assert_close(test.margin, T_5_8 * sqrt(variance * THREE_A_SIDE));
}

TEST(the_interval_follows_each_side_s_mean) {
    struct sides sides = new_sides(2, 4, 1);
    add_constant(&sides, 1200, 600);
    struct pd_test test = test_first(&sides, TRACED);
    double variance = 4 * pow(0.02 * 800, 2) / 8;
    assert_int_equal(test.verdict, PD_IMPROVED);
    assert_close(test.score, -600 / sqrt(variance * (1.0 / 2 + 1.0 / 4 + 0.05)));
    assert_close(test.margin, T_5_8 * sqrt(variance * (1.5 / 2 + 0.75 / 4 + 0.05)));
}

TEST(the_prior_is_at_least_half_of_poisson_s_variance) {
    double variance = 4 * (10 * 1000 / 2.0 + 20 * 20) / 8;
    assert_close(test_constant((struct setting){.sample_cost = 10}, 3, 900, 1100, 0).score,
                 200 / sqrt(variance * THREE_A_SIDE));
}

TEST(the_variance_is_at_least_a_quarter_of_poisson_s) {
    assert_close(test_constant((struct setting){.sample_cost = 10, .coarser_side = PD_HEAD}, 10, 900, 1100, 0).score,
                 200 / sqrt(10 * 1000 / 4.0 * (0.2 + 0.05)));
}

/* D^2 / (2 mu) is 1000^2 / 3000, 2 and 0. */
TEST(one_run_against_one_has_three_times_the_prior_and_gives_a_suspect) {
    struct sides sides = new_sides(1, 1, 3);
    add_constant(&sides, 1000, 2000);
    add_constant(&sides, 90, 110);
    add_constant(&sides, 500, 500);
    struct pd_test test = test_first(&sides, SAMPLED);
    double error = sqrt(3 * (2 / pow(7.0 / 9, 3) * 1500 + 30 * 30) * 2.05);
    assert_int_equal(test.verdict, PD_SUSPECT);
    assert_close(test.score, 1000 / error);
    assert_close(test.margin, T_5_20 * error);
}

TEST(a_verdict_needs_two_runs_on_each_side) {
    for (size_t base_runs = 1; base_runs <= 3; base_runs++) {
        struct sides sides = new_sides(base_runs, 4 - base_runs, 1);
        add_constant(&sides, 1000, 2000);
        assert_int_equal(test_first(&sides, TRACED).verdict, base_runs == 2 ? PD_REGRESSED : PD_SUSPECT);
    }
}

/* A third of the tested cost gets a third of the 3%. Half of the run is in no feature, and gets none. */
static enum pd_verdict verdict_at_score(double score) {
    double change = score * sqrt(4 * pow(0.02 * 1000, 2) / 8 * THREE_A_SIDE);
    struct sides sides = new_sides(3, 3, 2);
    add_constant(&sides, 1000 - change / 2, 1000 + change / 2);
    add_constant(&sides, 2000, 2000);
    for (int run = 0; run < 6; run++) {
        sides.of[run / 3].totals[run % 3] += 3000;
    }
    return test_first(&sides, TRACED).verdict;
}

TEST(features_share_the_false_alarm_rate_by_cost) {
    assert_int_equal(verdict_at_score(1.005 * T_1_8), PD_REGRESSED);
    assert_int_equal(verdict_at_score(0.995 * T_1_8), PD_NO_EVIDENCE);
    assert_int_equal(verdict_at_score(-1.005 * T_1_8), PD_IMPROVED);
}

/* A caller's total may be larger than all tested features together. With 8 degrees, 3% lies at t = 2.63. */
TEST(no_cost_gets_more_than_the_whole_rate) {
    struct sides sides = new_sides(3, 3, 1);
    add_constant(&sides, 100, 100);
    struct pd_speed speed = pd_speed_assume(NULL, sides.runs);
    struct pd_noise noise = pd_noise_fit(sides.of, &speed, &PD_NOISY_PARAMETERS);
    struct pd_test test = pd_test_costs(&noise, COSTS(900, 1000, 1100, 1040, 1140, 1240));
    assert_close(test.score, 140 / sqrt((4 * pow(0.02 * 1070, 2) + 40000) / 8 * THREE_A_SIDE));
    assert_int_equal(test.verdict, PD_NO_EVIDENCE);
    free(speed.scales);
    release_sides(&sides);
}

TEST(a_change_must_be_three_percent_of_the_feature) {
    assert_int_equal(test_constant(TRACED, 10, 1000, 1030, 0).verdict, PD_REGRESSED);
    assert_int_equal(test_constant(TRACED, 10, 1000, 1029, 0).verdict, PD_NO_EVIDENCE);
    assert_int_equal(test_constant(TRACED, 10, 1000, 970, 0).verdict, PD_IMPROVED);
    assert_int_equal(test_constant(TRACED, 10, -1000, -971, 0).verdict, PD_NO_EVIDENCE);
}

TEST(a_change_must_be_two_thousandths_of_the_base_s_run) {
    assert_int_equal(test_constant(TRACED, 10, 1000, 1200, 99000).verdict, PD_REGRESSED);
    assert_int_equal(test_constant(TRACED, 10, 1000, 1199, 99000).verdict, PD_NO_EVIDENCE);
}

TEST(a_test_needs_two_thousandths_of_the_run) {
    struct pd_test small = test_constant(TRACED, 5, 0, 398, 99801);
    assert_true(small.has_samples && !small.is_tested);
    assert_int_equal(small.verdict, PD_NO_EVIDENCE);
    assert_int_equal(test_constant(TRACED, 5, 0, 400, 99800).verdict, PD_REGRESSED);
}

/* In turn, each run is the fast one, and alone has the first feature, with just enough cost for a test. */
TEST(every_feature_that_is_tested_counts_for_the_noise) {
    for (int i = 0; i < 2 * 22; i++) {
        bool is_exact = i % 2;
        int fast = i / 2 % 11;
        size_t base_runs = i < 22 ? 1 : 10;
        double scales[11];
        double costs[11] = {0};
        struct sides sides = new_sides(base_runs, 11 - base_runs, 1);
        for (size_t run = 0; run < 11; run++) {
            scales[run] = (int)run == fast ? 0.01 : 1;
            int side = run >= base_runs;
            sides.of[side].totals[run - side * base_runs] = (side == PD_HEAD && is_exact ? 1e7 : 1e6) * scales[run];
        }
        double least = is_exact ? 1000.0 * (double)sides.runs[fast >= (int)base_runs] : 2000 * 11;
        costs[fast] = 1.02 * least * scales[fast];
        add_feature(&sides, costs);
        struct pd_noise noise =
            pd_noise_fit(sides.of, &(struct pd_speed){scales}, is_exact ? &PD_EXACT_PARAMETERS : &PD_NOISY_PARAMETERS);
        assert_true(noise.tested_share > 0);
        release_sides(&sides);
    }
}

TEST(a_test_needs_ten_samples_in_all) {
    struct pd_test nine = test_constant(SAMPLED, 3, 1, 2, 0);
    assert_false(nine.has_samples || nine.is_tested);
    assert_true(test_constant(SAMPLED, 2, 2, 3, 0).is_tested);
    assert_false(test_constant((struct setting){.sample_cost = 10}, 3, 10, 20, 0).is_tested);
}

TEST(the_samples_of_uneven_sides_add_up) {
    for (size_t base_runs = 2; base_runs <= 8; base_runs += 6) {
        struct sides sides = new_sides(base_runs, 10 - base_runs, 1);
        add_constant(&sides, 1, 1);
        assert_true(test_first(&sides, SAMPLED).is_tested);
    }
}

TEST(a_feature_without_cost_has_no_test) {
    const struct setting settings[] = {TRACED, EXACT};
    for (size_t i = 0; i < 4; i++) {
        struct pd_test test = test_constant(settings[i % 2], 3, 0, 0, i < 2 ? 0 : 100);
        assert_false(test.has_samples || test.is_tested);
        assert_exactly(test.margin, 0);
        assert_exactly(test.score, 0);
    }
}

TEST(what_rounding_leaves_of_the_scales_is_no_change) {
    struct sides sides = new_sides(2, 2, 1);
    add_constant(&sides, 1e7, 1.1e7);
    assert_exactly(test_first(&sides, (struct setting){.scales = COSTS(1, 1, 1.1 + 1e-12, 1.1)}).estimate, 0);
}

/* The raw costs are 1000 and 1000 + change, each +- 10%, so that only the scales are noisy. */
static enum pd_verdict verdict_with_speed(double factor, double change, double shift, bool is_for_causes) {
    struct sides sides = new_sides(2, 2, 1);
    add_feature(&sides, COSTS(900, 1100, 0.9 * (1000 + change), 1.1 * (1000 + change)));
    const double *scales = COSTS(0.9, 1.1, 0.9 * factor, 1.1 * factor);
    return test_first(&sides, (struct setting){.scales = scales, .shift = shift, .is_for_causes = is_for_causes})
        .verdict;
}

/* At a factor of 0.8, the net change is 250 + 1.25 change, so half of it is raw from a change of 333. */
TEST(against_a_clear_shift_half_of_a_change_must_be_raw) {
    assert_int_equal(verdict_with_speed(0.8, 340, 3, false), PD_REGRESSED);
    assert_int_equal(verdict_with_speed(0.8, 325, 3, false), PD_SUSPECT);
    assert_int_equal(verdict_with_speed(2, 0, 3, false), PD_SUSPECT);
    assert_int_equal(verdict_with_speed(0.8, -50, 2.9, false), PD_REGRESSED);
}

TEST(a_cause_needs_more_of_a_raw_change) {
    assert_int_equal(verdict_with_speed(0.8, 325, 1.5, true), PD_SUSPECT);
    assert_int_equal(verdict_with_speed(0.8, 50, 1.4, true), PD_REGRESSED);
    assert_int_equal(verdict_with_speed(0.8, -50, 0, true), PD_SUSPECT);
}

static double winsorised_change(double highest) {
    struct sides sides = new_sides(3, 3, 1);
    add_constant(&sides, 1000, 1000);
    struct pd_speed speed = pd_speed_assume(NULL, sides.runs);
    struct pd_noise noise = pd_noise_fit(sides.of, &speed, &PD_NOISY_PARAMETERS);
    struct pd_summary summary;
    double change = pd_test_winsorised(&noise, COSTS(1000, 1000, 1000, 1000, highest, 1000), &summary).estimate;
    free(speed.scales);
    release_sides(&sides);
    return change;
}

/* The others' variance is half of the prior, 20^2, so four deviations are 56.6. */
TEST(a_run_far_above_the_others_counts_as_the_highest_of_them) {
    assert_close(winsorised_change(1054), 18);
    assert_exactly(winsorised_change(1060), 0);
}

TEST(exact_counts_must_change_by_a_hundredth_and_by_a_thousandth_of_the_run) {
    for (size_t runs = 1; runs <= 2; runs++) {
        assert_int_equal(test_constant(EXACT, runs, 10000, 10100, 0).verdict, PD_REGRESSED);
        assert_int_equal(test_constant(EXACT, runs, 10000, 10099, 0).verdict, PD_NO_EVIDENCE);
        assert_int_equal(test_constant(EXACT, runs, 0, 100, 100000).verdict, PD_REGRESSED);
        assert_int_equal(test_constant(EXACT, runs, 100, 0, 99900).verdict, PD_IMPROVED);
        assert_int_equal(test_constant(EXACT, runs, 500, 599, 99500).verdict, PD_NO_EVIDENCE);
        assert_false(test_constant(EXACT, runs, 0, 99, 100000).is_tested);
        assert_exactly(test_constant(EXACT, runs, 100, 200, 0).margin, 0);
    }
}

TEST(exact_counts_whose_repeats_disagree_get_a_plain_t_test) {
    double error = 100 * sqrt(THREE_A_SIDE);
    for (int sign = -1; sign <= 1; sign += 2) {
        double half = (1 + sign * 0.005) * T_1_4 * error / 2;
        struct sides sides = new_sides(3, 3, 2);
        add_feature(&sides, COSTS(900 - half, 1000 - half, 1100 - half, 900 + half, 1000 + half, 1100 + half));
        add_constant(&sides, 2000, 2000);
        struct pd_test test = test_first(&sides, EXACT);
        assert_int_equal(test.verdict, sign > 0 ? PD_REGRESSED : PD_NO_EVIDENCE);
        assert_close(test.margin, T_5_4 * error);
    }
}

TEST(the_interval_of_exact_counts_weighs_the_sides_by_their_runs_alone) {
    struct sides sides = new_sides(2, 4, 1);
    add_feature(&sides, COSTS(90, 110, 1000, 1000, 1000, 1000));
    assert_close(test_first(&sides, EXACT).margin, T_5_4 * sqrt(200.0 / 4 * (1.0 / 2 + 1.0 / 4 + 0.05)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_variance_is_drawn_towards_the_median_one),
        cmocka_unit_test(the_interval_follows_each_side_s_mean),
        cmocka_unit_test(the_prior_is_at_least_half_of_poisson_s_variance),
        cmocka_unit_test(the_variance_is_at_least_a_quarter_of_poisson_s),
        cmocka_unit_test(one_run_against_one_has_three_times_the_prior_and_gives_a_suspect),
        cmocka_unit_test(a_verdict_needs_two_runs_on_each_side),
        cmocka_unit_test(features_share_the_false_alarm_rate_by_cost),
        cmocka_unit_test(no_cost_gets_more_than_the_whole_rate),
        cmocka_unit_test(a_change_must_be_three_percent_of_the_feature),
        cmocka_unit_test(a_change_must_be_two_thousandths_of_the_base_s_run),
        cmocka_unit_test(a_test_needs_two_thousandths_of_the_run),
        cmocka_unit_test(every_feature_that_is_tested_counts_for_the_noise),
        cmocka_unit_test(a_test_needs_ten_samples_in_all),
        cmocka_unit_test(the_samples_of_uneven_sides_add_up),
        cmocka_unit_test(a_feature_without_cost_has_no_test),
        cmocka_unit_test(what_rounding_leaves_of_the_scales_is_no_change),
        cmocka_unit_test(against_a_clear_shift_half_of_a_change_must_be_raw),
        cmocka_unit_test(a_cause_needs_more_of_a_raw_change),
        cmocka_unit_test(a_run_far_above_the_others_counts_as_the_highest_of_them),
        cmocka_unit_test(exact_counts_must_change_by_a_hundredth_and_by_a_thousandth_of_the_run),
        cmocka_unit_test(exact_counts_whose_repeats_disagree_get_a_plain_t_test),
        cmocka_unit_test(the_interval_of_exact_counts_weighs_the_sides_by_their_runs_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
