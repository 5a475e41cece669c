/* One number for each function that stays the same across any number of versions of a program. */
#ifndef PD_KEYS_H
#define PD_KEYS_H

#include "identity/match.h"

struct pd_version {
    struct pd_build build; /* a lone version needs no costs */

    /* The results, by function. The caller frees the keys. */
    pd_id *keys;      /* PD_NONE unless it is present */
    bool *is_renamed; /* since the version before; NULL in the first */
};

/* Keys are dense and in order of first appearance; this returns their number. Each version is matched with the one
 * before it. A function that comes back after a gap keeps its key if its description is the same. */
size_t pd_assign_keys(struct pd_version *versions, size_t count, enum pd_grouping grouping);

/* All but its keys. */
void pd_version_release(struct pd_version *version);

#endif
