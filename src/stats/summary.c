#include "stats/summary.h"

#include <math.h>

struct pd_summary pd_summarise(const double *values, const double *scales, const size_t runs[2]) {
    struct pd_summary summary = {.runs = {(double)runs[0], (double)runs[1]}};
    size_t at = 0;
    for (int side = 0; side < 2; side++) {
        /* Welford's update leaves equal values with no deviation at all. */
        for (size_t seen = 1; seen <= runs[side]; seen++, at++) {
            double value = scales ? values[at] / scales[at] : values[at];
            double deviation = value - summary.means[side];
            summary.means[side] += deviation / (double)seen;
            summary.squares[side] += deviation * (value - summary.means[side]);
            summary.sizes[side] += fabs(value);
        }
        summary.size += summary.sizes[side];
        summary.sizes[side] /= summary.runs[side];
    }
    summary.size /= (double)at;
    summary.change = summary.means[1] - summary.means[0];
    return summary;
}

double pd_summary_error(const struct pd_summary *summary, double variance) {
    return sqrt(variance * (1 / summary->runs[0] + 1 / summary->runs[1] + PD_DRIFT));
}

double pd_summary_welch(const struct pd_summary *summary) {
    double variance = 0;
    for (int side = 0; side < 2; side++) {
        variance +=
            summary->runs[side] > 1 ? summary->squares[side] / (summary->runs[side] - 1) / summary->runs[side] : 0;
    }
    return pd_score(summary->change, sqrt(variance));
}

double pd_score(double change, double error) {
    if (change == 0) {
        return 0;
    }
    return error > 0 ? change / error : copysign(INFINITY, change);
}
