#include "unit.h"

#include "base/array.h"
#include "stats/student.h"

/* Two-sided critical values, as any table of the distribution prints them. */
static const double LEVELS[] = {0.2, 0.05, 0.01, 0.001};
static const struct {
    double degrees;
    double t[4];
} TABLE[] = {
    {1, {3.078, 12.706, 63.657, 636.619}}, {2, {1.886, 4.303, 9.925, 31.599}}, {3, {1.638, 3.182, 5.841, 12.924}},
    {4, {1.533, 2.776, 4.604, 8.610}},     {8, {1.397, 2.306, 3.355, 5.041}},  {12, {1.356, 2.179, 3.055, 4.318}},
    {20, {1.325, 2.086, 2.845, 3.850}},    {60, {1.296, 2.000, 2.660, 3.460}}, {120, {1.289, 1.980, 2.617, 3.373}},
    {1e6, {1.282, 1.960, 2.576, 3.291}},
};

TEST(the_table_holds_both_ways) {
    for (size_t row = 0; row < PD_COUNT_OF(TABLE); row++) {
        for (size_t level = 0; level < PD_COUNT_OF(LEVELS); level++) {
            double t = TABLE[row].t[level];
            assert_near(pd_student_critical(LEVELS[level], TABLE[row].degrees), t, 0.0005);
            assert_near(pd_student_p(t, TABLE[row].degrees), LEVELS[level], 0.002 * LEVELS[level]);
            assert_near(pd_student_p(-t, TABLE[row].degrees), LEVELS[level], 0.002 * LEVELS[level]);
        }
    }
}

TEST(one_and_two_degrees_have_closed_forms) {
    for (int power = -6; power <= 20; power++) {
        double t = ldexp(1, power);
        double cauchy = 2 / M_PI * atan(1 / t);
        double root = sqrt(2 + t * t);
        assert_near(pd_student_p(t, 1) / cauchy, 1, 1e-10);
        assert_near(pd_student_p(t, 2) * root * (root + t) / 2, 1, 1e-10);
    }
}

TEST(many_degrees_give_the_normal_distribution) {
    assert_near(pd_student_p(1e-4, 100), erfc(1e-4 / M_SQRT2), 1e-6);
    for (int tenths = 1; tenths < 50; tenths++) {
        assert_near(pd_student_p(tenths / 10.0, 1e6) / erfc(tenths / 10.0 / M_SQRT2), 1, 1e-3);
    }
}

TEST(the_ends) {
    assert_exactly(pd_student_p(0, 5), 1);
    assert_exactly(pd_student_p(INFINITY, 5), 0);
    assert_exactly(pd_student_p(-INFINITY, 5), 0);
    assert_exactly(pd_student_p(NAN, 5), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_holds_both_ways),
        cmocka_unit_test(one_and_two_degrees_have_closed_forms),
        cmocka_unit_test(many_degrees_give_the_normal_distribution),
        cmocka_unit_test(the_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
