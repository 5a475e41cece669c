/* One number for each function that stays the same across any number of versions of a program. */
#ifndef PD_KEYS_H
#define PD_KEYS_H

#include "identity/match.h"

struct pd_version {
    const struct pd_profile *profile;
    const bool *is_present; /* by function: whether it is to get a key */
    pd_id *keys;            /* the result, by function, or PD_NONE. The caller frees it */
};

/* Keys are dense and in order of first appearance; this returns their number. Each version is matched with the one
 * before it. A function that comes back after a gap keeps its key if its description is the same. */
size_t pd_assign_keys(struct pd_version *versions, size_t count, enum pd_grouping grouping);

#endif
