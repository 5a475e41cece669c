/* The vectors that the page's JavaScript must pass too. */
#include "unit.h"

#include "output/quantity.h"
#include "query/figures.h"

#define COUNT PD_UNIT_COUNT
#define NANOSECONDS PD_UNIT_NANOSECONDS
#define BYTES PD_UNIT_BYTES
#define UNKNOWN PD_UNKNOWN
#define DASH "-"

#define amount(value, unit, expected) assert_string_equal(pd_amount(value, unit).text, expected)
#define change(value, unit, expected) assert_string_equal(pd_change(value, unit).text, expected)
#define interval(low, high, unit, expected) assert_string_equal(pd_interval(low, high, unit).text, expected)
#define share(part, whole, expected) assert_string_equal(pd_share(ratio(part, whole)).text, expected)
#define percent_change(base, head, expected) assert_string_equal(pd_percent_change(percent(base, head)).text, expected)
#define difference(base, head, expected) check_figure(pd_difference(base, head), expected, __FILE__, __LINE__)

static double ratio(double part, double whole) {
    return part / whole;
}

static double percent(double base, double head) {
    return 100 * pd_difference(base, head) / fabs(base);
}

static void check_figure(double actual, double expected, const char *file, int line) {
    if (!isnan(actual) || !isnan(expected)) {
        check_near(actual, expected, 0, file, line);
    }
}

TEST(figures_match_the_shared_vectors) {
#include "../vectors/figures.inc"
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(figures_match_the_shared_vectors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
