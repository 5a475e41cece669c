/* Name compression in a callgrind file: `(12) text` defines an id, and `(12)` uses it. */
#ifndef PD_CALLGRIND_NAMES_H
#define PD_CALLGRIND_NAMES_H

#include "base/buffer.h"
#include "model/profile.h"

enum pd_callgrind_table { PD_CALLGRIND_OBJECTS, PD_CALLGRIND_FILES, PD_CALLGRIND_FUNCTIONS, PD_CALLGRIND_TABLE_COUNT };

/* A zeroed one is empty. Producers count their ids up from 0, so most ids can index an array, which is quicker than
 * hashing. */
struct pd_callgrind_names {
    pd_ids dense[PD_CALLGRIND_TABLE_COUNT];
    struct pd_table sparse; /* ids that were too large for the arrays when they were defined */
    pd_buffer scratch;
};

/* The profile's string for what follows a `=`; 0 for an unknown file or object. */
pd_id pd_callgrind_read_name(struct pd_callgrind_names *names, struct pd_profile *profile,
                             enum pd_callgrind_table table, struct pd_text text);

void pd_callgrind_names_release(struct pd_callgrind_names *names);

#endif
