/* One quantity over the runs of both sides, reduced to what the tests need. */
#ifndef PD_SUMMARY_H
#define PD_SUMMARY_H

#include <stddef.h>

/* The part of the variance that stands for drift, which more runs do not average away. */
#define PD_DRIFT 0.05

struct pd_summary {
    double runs[2];
    double means[2];
    double squares[2]; /* squared deviations from the side's own mean, summed */
    double sizes[2];   /* mean magnitudes */
    double size;       /* the same over all runs */
    double change;     /* head minus base */
};

/* `values` holds the base's runs, then the head's. Each is divided by its entry in `scales`, unless that is NULL. */
struct pd_summary pd_summarise(const double *values, const double *scales, const size_t runs[2]);

static inline double pd_summary_degrees(const struct pd_summary *summary) {
    return summary->runs[0] + summary->runs[1] - 2;
}

static inline double pd_summary_squares(const struct pd_summary *summary) {
    return summary->squares[0] + summary->squares[1];
}

/* The standard error of the change, if one run has this variance. */
double pd_summary_error(const struct pd_summary *summary, double variance);

/* Welch's t for the change. Infinite if it is free of noise. */
double pd_summary_welch(const struct pd_summary *summary);

/* `change / error`, but 0 for no change. */
double pd_score(double change, double error);

#endif
