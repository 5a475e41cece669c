/* Reads a file of one or more JSON documents (JSON Lines). The file may have stray lines, or be cut off. */
#ifndef PD_JSON_DOCUMENTS_H
#define PD_JSON_DOCUMENTS_H

#include "read/reading.h"

/* Whether the input is JSON, perhaps after some stray lines. */
bool pd_looks_like_json(struct pd_text start);

/* Reads every document as one or more runs. If `reading->format` is NULL, the first document of a known format sets it.
 * If no document has a known format, it stays NULL and the result is true. */
bool pd_read_json(struct pd_reading *reading);

#endif
