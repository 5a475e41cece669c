/* One quantity over the runs of two sides, reduced to what the tests need.
 * An array "by run" holds the base's runs, then the head's. */
#ifndef PD_SUMMARY_H
#define PD_SUMMARY_H

#include "base/array.h"
#include "stats/matrix.h"

enum { PD_BASE, PD_HEAD }; /* where there is only one side, it has index 0 */

struct pd_summary {
    double runs[2];
    double means[2];
    double squares[2]; /* squared deviations from the side's own mean, summed */
    double sizes[2];   /* the mean of the absolute values */
    double size;       /* the same over all runs */
    double change;     /* head minus base */
};

/* `values` and `scales` are by run. Each value is divided by its scale, unless `scales` is NULL. */
struct pd_summary pd_summarise(const double *values, const double *scales, const size_t runs[2]);

/* The same, but on a side of three runs or more, the highest counts as the second highest. */
struct pd_summary pd_summarise_winsorised(const double *values, const double *scales, const size_t runs[2]);

/* Copies a side from `winsorised` if its highest run was more than `gap` above the next. As in Yuen's test, that side
 * then counts as one run fewer. Otherwise its spread would be underestimated. */
void pd_drop_outliers(struct pd_summary *summary, const struct pd_summary *winsorised, double gap);

/* Like pd_summarise, for one feature. It visits only the runs in which the feature has a cost. */
struct pd_summary pd_summarise_feature(const struct pd_matrix sides[2], size_t feature, const double *scales);

/* The same for the runs' totals. */
struct pd_summary pd_summarise_totals(const struct pd_matrix sides[2], const double *scales);

/* By run: these features' costs, added up. The caller frees the array. */
double *pd_sum_features(const struct pd_matrix sides[2], const uint32_t *features, size_t count);

static inline double pd_summary_degrees(const struct pd_summary *summary) {
    return summary->runs[PD_BASE] + summary->runs[PD_HEAD] - 2;
}

static inline double pd_summary_squares(const struct pd_summary *summary) {
    return summary->squares[PD_BASE] + summary->squares[PD_HEAD];
}

/* The pooled variance of one run; 0 for one run against one. */
double pd_summary_variance(const struct pd_summary *summary);

/* The standard error of the change, if one run has this variance. */
double pd_summary_error(const struct pd_summary *summary, double variance, double drift);

/* Welch's t for the change. Infinite if there is a change and neither side varies. */
double pd_summary_welch(const struct pd_summary *summary);

/* Sorts `values`. Returns 0 if there are none. */
double pd_median(pd_doubles *values);

/* The median of a sample variance, as a share of the true variance (Wilson and Hilferty's approximation). */
double pd_median_of_variance(double degrees);

/* `change / error`, but 0 for no change. */
double pd_score(double change, double error);

#endif
