/* What is known about a recording, as keys and values. Any key may be used. A zeroed list is empty. */
#ifndef PD_METADATA_H
#define PD_METADATA_H

#include "base/array.h"
#include "base/text.h"

/* The keys on which runs should agree. `profdiff info` shows them. */
#define PD_KEY_EVENT "event"
#define PD_KEY_HOST "host"
#define PD_KEY_COMMAND "command"
#define PD_KEY_URL "url"
extern const char *const PD_COMMON_KEYS[4];

/* For a profiler that is exact within known bounds: the largest error of the overall total, and of one function's
 * cost. */
#define PD_KEY_OVERALL_ERROR "overall error"
#define PD_KEY_FUNCTION_ERROR "function error"

struct pd_metadata_entry {
    char *key;
    char *value;
};

typedef PD_ARRAY(struct pd_metadata_entry) pd_metadata;

/* Copies the key and the trimmed value, and replaces any earlier value. */
void pd_metadata_set(pd_metadata *metadata, const char *key, struct pd_text value);

/* Empty if the key is not set. */
struct pd_text pd_metadata_get(const pd_metadata *metadata, const char *key);

pd_metadata pd_metadata_copy(const pd_metadata *metadata);
void pd_metadata_release(pd_metadata *metadata);

#endif
