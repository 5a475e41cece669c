/* A file of JSON documents: one, or several in a row (JSON Lines), perhaps among stray lines or cut short. */
#ifndef PD_JSON_DOCUMENTS_H
#define PD_JSON_DOCUMENTS_H

#include "read/reading.h"

/* Whether the input is JSON, perhaps under some stray lines. */
bool pd_looks_like_json(struct pd_text start);

/* Reads every document as one or more runs. Unless `reading->format` is set, the first document of a known format sets
 * it; if there is none, it stays NULL and the result is true. */
bool pd_read_json(struct pd_reading *reading);

#endif
