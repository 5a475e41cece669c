#include "stats/student.h"

#include <math.h>

static double away_from_zero(double value) {
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), evaluated by Lentz's method.
 * It converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b) {
    double fraction = 1;
    double numerator_ratio = 1;
    double denominator_ratio = 0;
    for (int step = 1; step < 2000; step++) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominator_ratio = 1 / away_from_zero(1 + term * denominator_ratio);
        numerator_ratio = away_from_zero(1 + term / numerator_ratio);
        fraction *= numerator_ratio * denominator_ratio;
        if (fabs(numerator_ratio * denominator_ratio - 1) < 1e-14) {
            break;
        }
    }
    int sign; /* lgamma would keep it in a global, which threads share */
    return exp(lgamma_r(a + b, &sign) - lgamma_r(a, &sign) - lgamma_r(b, &sign) + a * log(x) + b * log1p(-x)) /
           (a * fraction);
}

double pd_student_p(double t, double degrees) {
    double x = degrees / (degrees + t * t);
    if (!(x > 0 && x < 1)) {
        return x == 0 ? 0 : 1;
    }
    double a = degrees / 2;
    return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) : 1 - incomplete_beta(1 - x, 0.5, a);
}

double pd_student_critical(double p, double degrees) {
    double low = 0;
    double high = 1e4;
    while (high - low > 1e-9) {
        double middle = (low + high) / 2;
        *(pd_student_p(middle, degrees) > p ? &low : &high) = middle;
    }
    return high;
}
