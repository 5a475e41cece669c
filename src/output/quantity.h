/* Figures as people read them: `1.19 s`, `3.4 MiB`, `409,402`. An unknown one is `-`. */
#ifndef PD_QUANTITY_H
#define PD_QUANTITY_H

#include "base/buffer.h"
#include "model/metric.h"

/* Returned by value, so that `pd_amount(...).text` can be used as an argument of printf. */
struct pd_label {
    char text[96];
};

struct pd_label pd_amount(double value, enum pd_unit unit);

static inline struct pd_label pd_time_amount(double ns) {
    return pd_amount(ns, PD_UNIT_NANOSECONDS);
}

/* With a sign, unless it is 0. */
struct pd_label pd_change(double value, enum pd_unit unit);

/* `+0.69 to +0.86 s` */
struct pd_label pd_interval(double low, double high, enum pd_unit unit);

/* `12.5%`, from a share between 0 and 1. */
struct pd_label pd_share(double share);

/* `+1.188%`, from a percentage. */
struct pd_label pd_percent_change(double percent);

/* "s" unless the count is 1. */
const char *pd_plural(size_t count);

#endif
