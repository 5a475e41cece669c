#include "stats/speed.h"

#include <math.h>

#include "stats/scales.h"

static double shift_of(const double *values, double rate, const size_t runs[2]) {
    struct pd_summary summary = pd_summarise(values, NULL, runs);
    summary.change = summary.means[PD_HEAD] - rate * summary.means[PD_BASE];
    return fabs(pd_summary_welch(&summary));
}

void pd_speed_estimate(struct pd_speed *speed, const struct pd_matrix sides[2],
                       const struct pd_parameters *parameters) {
    const size_t runs[] = {sides[PD_BASE].run_count, sides[PD_HEAD].run_count};
    pd_references references = pd_find_references(sides, parameters);
    if (references.count) {
        /* Counts per second also vary with the load. Only a clear difference means that the sampling rates differ. */
        speed->rate = shift_of(speed->scales, 1, runs) >= parameters->clear_shift ? speed->rate : 1;
        free(speed->scales);
        speed->scales = pd_estimate_scales(sides, &references);
        speed->factor = pd_summarise(speed->scales, NULL, runs).means[PD_HEAD];
        speed->is_estimated = true;
        speed->shift = shift_of(speed->scales, speed->rate, runs);
    }
    PD_RELEASE(references);
}

struct pd_speed pd_speed_assume(const double *values, const size_t runs[2]) {
    double *scales = PD_NEW(double, runs[PD_BASE] + runs[PD_HEAD]);
    for (size_t run = 0; run < runs[PD_BASE] + runs[PD_HEAD]; run++) {
        scales[run] = values ? values[run] : 1;
    }
    pd_normalise_scales(scales, runs);
    double factor = pd_summarise(scales, NULL, runs).means[PD_HEAD];
    return (struct pd_speed){scales, factor, .rate = factor};
}

void pd_speed_set_factor(struct pd_speed *speed, double factor, const size_t runs[2]) {
    for (size_t run = runs[PD_BASE]; run < runs[PD_BASE] + runs[PD_HEAD]; run++) {
        speed->scales[run] *= factor / speed->factor;
    }
    speed->factor = factor;
    speed->shift = shift_of(speed->scales, speed->rate, runs);
}
