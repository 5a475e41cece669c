#include "unit.h"

#include "stats/segments.h"

enum { LENGTH = 200 };

static double values[LENGTH];
static double weights[LENGTH];

/* Each value has a variance of 1, unless `left_out` names it. */
static pd_fitted_segments fit(double penalty, size_t left_out) {
    double penalties[LENGTH];
    for (size_t at = 0; at < LENGTH; at++) {
        weights[at] = at != left_out;
        penalties[at] = penalty;
    }
    return pd_fit_segments((struct pd_sequence){values, weights, penalties, 1000, LENGTH});
}

static void fill(size_t first, size_t end, double start, double slope) {
    for (size_t at = first; at < end; at++) {
        values[at] = start + slope * (double)(at - first);
    }
}

/* A step of d between m and n values explains d^2 m n / (m + n): here 37.5. */
TEST(a_break_must_explain_its_penalty) {
    fill(0, 150, 7, 0);
    fill(150, LENGTH, 8, 0);
    pd_fitted_segments segments = fit(38, LENGTH);
    assert_int_equal(segments.count, 1);
    assert_near(segments.items[0].mean, 7.25, 1e-9);
    PD_RELEASE(segments);
    segments = fit(37, LENGTH);
    assert_int_equal(segments.count, 2);
    assert_int_equal(segments.items[1].first, 150);
    assert_near(pd_segment_variance(&segments.items[1], 160), 1.0 / 50, 1e-12);
    PD_RELEASE(segments);
}

/* Moving a break of 2 by k loses 4 k 100 / (100 + k): 3.96 for one place, and 7.84 for two. */
TEST(the_range_holds_the_places_that_fit_nearly_as_well) {
    fill(0, 100, 0, 0);
    fill(100, LENGTH, 2, 0);
    pd_fitted_segments segments = fit(20, LENGTH);
    assert_int_equal(segments.items[1].range[0], 99);
    assert_int_equal(segments.items[1].range[1], 101);
    PD_RELEASE(segments);
}

TEST(a_slope_is_one_segment_and_a_value_without_weight_is_ignored) {
    fill(0, LENGTH, 5, 3);
    values[70] = 1e6;
    pd_fitted_segments segments = fit(20, 70);
    assert_int_equal(segments.count, 1);
    assert_near(segments.items[0].slope, 3, 1e-9);
    assert_near(pd_segment_value(&segments.items[0], 70), 215, 1e-6);
    PD_RELEASE(segments);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_break_must_explain_its_penalty),
        cmocka_unit_test(the_range_holds_the_places_that_fit_nearly_as_well),
        cmocka_unit_test(a_slope_is_one_segment_and_a_value_without_weight_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
