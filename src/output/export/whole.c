#include "output/export/whole.h"

bool pd_check_whole_range(const struct pd_profile *profile, const char *format, struct pd_error *error) {
    PD_EACH (metric, profile->metrics) {
        double magnitude = 0;
        PD_EACH (cost, metric->sample_costs) {
            magnitude += fabs(*cost);
        }
        if (!(magnitude < 0x1p63)) {
            return pd_fail(error, "the costs of '%s' add up to %g, and %s holds numbers below 2^63", metric->name,
                           magnitude, format);
        }
    }
    return true;
}

bool pd_has_fractions(const struct pd_metric *metric, double unit) {
    PD_EACH (cost, metric->sample_costs) {
        /* Scaling leaves errors in the last bits of what is meant as a whole number. */
        double units = *cost / unit;
        if (fabs(units - round(units)) > fabs(units) * 0x1p-50) {
            return true;
        }
    }
    return false;
}

/* Keeps `carry` from -0.5 up to 0.5. */
static int64_t round_with_carry(double cost, double *carry) {
    double whole = floor(cost);
    *carry += cost - whole;
    bool rounds_up = *carry >= 0.5;
    *carry -= rounds_up;
    return (int64_t)whole + rounds_up;
}

/* Samples without a stack come after the functions. */
static size_t owner_of(const struct pd_profile *profile, size_t sample) {
    pd_id stack = profile->samples.items[sample].stack;
    return stack == PD_ROOT ? profile->functions.count : pd_profile_leaf_function(profile, stack);
}

int64_t *pd_whole_costs(const struct pd_profile *profile, pd_id metric, double unit) {
    const pd_doubles *costs = &profile->metrics.items[metric].sample_costs;
    double *carries = PD_NEW(double, profile->functions.count + 1);
    for (size_t i = 0; i < costs->count; i++) {
        carries[owner_of(profile, i)] += costs->items[i] / unit - floor(costs->items[i] / unit);
    }
    /* Each function starts with the remainder of the functions before it, so that the overall total stays right. */
    double carry = 0;
    for (size_t owner = 0; owner <= profile->functions.count; owner++) {
        double fractions = carries[owner];
        carries[owner] = carry;
        round_with_carry(fractions, &carry);
    }
    int64_t *wholes = PD_NEW(int64_t, profile->samples.count);
    for (size_t i = 0; i < costs->count; i++) {
        wholes[i] = round_with_carry(costs->items[i] / unit, &carries[owner_of(profile, i)]);
    }
    free(carries);
    return wholes;
}
