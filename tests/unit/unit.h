/* cmocka, the headers that must come before it, and the assertions that it lacks. */
#ifndef PD_UNIT_H
#define PD_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Begins a test that needs no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* A few numbers, such as one for each run. Any that are not given are 0. */
#define COSTS(...) ((const double[8]){__VA_ARGS__})

/* cmocka's own comparison is in single precision. NaN is near nothing. */
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_exactly(actual, expected) assert_near(actual, expected, 0)

static inline void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (actual != expected && !(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

#endif
