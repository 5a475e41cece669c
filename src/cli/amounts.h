/* Amounts as users type them: `2%`, `50ms`, `1MiB`, `1500`. */
#ifndef PD_AMOUNTS_H
#define PD_AMOUNTS_H

#include "model/metric.h"

struct pd_typed_amount {
    double value;      /* in nanoseconds, in bytes, as typed, or as a share between 0 and 1 */
    enum pd_unit unit; /* PD_UNIT_COUNT for a bare number */
    bool is_share;
    const char *text; /* borrowed */
};

/* Refuses negative amounts. */
bool pd_parse_amount(const char *text, struct pd_typed_amount *amount);

#endif
