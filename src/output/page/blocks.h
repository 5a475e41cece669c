/* The page's data comes in blocks: JSON objects, gzipped and in base64, each in an element of its own, so that the page
 * unpacks only what it shows. Long lists are columns, and functions are known by their row.
 * web/report/data.js declares the fields. */
#ifndef PD_BLOCKS_H
#define PD_BLOCKS_H

#include "base/fields.h"
#include "compare/findings.h"
#include "compare/flames.h"

struct pd_block {
    struct pd_fields fields;
    char *json;
    size_t size;
};

/* The block must stay where it is until it is written. */
struct pd_fields *pd_block_start(struct pd_block *block);
PD_PRINTF(3) void pd_block_write(struct pd_block *block, FILE *out, const char *id_format, ...);

/* A list of `count` numbers, `stride` bytes apart; null if none of them is known. */
void pd_block_column(struct pd_fields *fields, const char *name, const double *first, size_t count, size_t stride);

/* What holds for a metric over all threads. `findings` is NULL for a lone side. */
void pd_describe_metric(struct pd_fields *fields, struct pd_selection selection, const struct pd_findings *findings,
                        const struct pd_ranking *ranking);

/* The figures of rows, edges and lines. */
void pd_describe_costs(struct pd_fields *fields, struct pd_selection selection);

/* No more than `budget` boxes. */
void pd_describe_flames(struct pd_fields *fields, const struct pd_flames *flames, size_t budget);

#endif
