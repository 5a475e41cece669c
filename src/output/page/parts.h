/* The page's data comes in parts: JSON objects, gzipped and in base64, each in an element of its own, so that the page
 * unpacks only what it shows. Long lists are columns, and functions are known by their row.
 * web/report/data.js declares the fields. */
#ifndef PD_REPORT_PARTS_H
#define PD_REPORT_PARTS_H

#include "base/fields.h"
#include "compare/flames.h"

struct pd_part {
    struct pd_fields fields;
    char *json;
    size_t size;
};

/* The part must stay where it is until it is written. */
struct pd_fields *pd_part_start(struct pd_part *part);
PD_PRINTF(3) void pd_part_write(struct pd_part *part, FILE *out, const char *id_format, ...);

/* A list of `count` numbers, `stride` bytes apart; null if none of them is known. */
void pd_part_column(struct pd_fields *fields, const char *name, const double *first, size_t count, size_t stride);

/* What holds for a metric over all threads. `comparison` is NULL for a lone side. */
void pd_describe_metric(struct pd_fields *fields, struct pd_selection selection,
                        const struct pd_comparison *comparison);

/* The figures of rows, links and lines. */
void pd_describe_costs(struct pd_fields *fields, struct pd_selection selection);

/* No more than `budget` boxes. */
void pd_describe_flames(struct pd_fields *fields, const struct pd_flames *flames, size_t budget);

#endif
