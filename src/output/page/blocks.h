/* The page's data comes in blocks. Each is a JSON object, gzipped and in base64, in an element of its own, so that the
 * page unpacks only what it shows. Long lists are stored as one array for each field (a column). web/report/data.js
 * declares the fields. */
#ifndef PD_BLOCKS_H
#define PD_BLOCKS_H

#include "base/array.h"
#include "base/fields.h"

struct pd_block {
    struct pd_fields fields;
    char *json;
    size_t size;
};

/* The struct must not move in memory until pd_block_write. */
struct pd_fields *pd_block_start(struct pd_block *block);
PD_PRINTF(3) void pd_block_write(struct pd_block *block, FILE *out, const char *id_format, ...);

/* A list of `count` numbers, `stride` bytes apart; null if none of them is known. */
void pd_block_column(struct pd_fields *fields, const char *name, const double *first, size_t count, size_t stride);

/* The same for ids, each replaced by its entry in `ids` unless that is NULL. PD_NONE is -1. */
void pd_block_ids(struct pd_fields *fields, const char *name, pd_ids list, const pd_id *ids);

/* Text from a profile, with control characters spelled out as in a terminal. */
void pd_block_text(struct pd_fields *fields, const char *name, struct pd_text text);

#endif
