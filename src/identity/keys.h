/* Gives each function a key: a number that stays the same across any number of versions of a program. */
#ifndef PD_KEYS_H
#define PD_KEYS_H

#include "identity/match.h"

struct pd_version {
    struct pd_build build; /* costs are not needed if there is only one version */

    /* The results, indexed by function. The caller frees `keys`. */
    pd_id *keys;      /* PD_NONE for a function that this version does not have */
    bool *is_renamed; /* since the previous version; NULL in the first version */
};

/* Numbers the keys from 0 in order of first appearance, and returns how many there are. Each version is matched with
 * the previous one. A function that disappears and later returns keeps its key if its description is the same. */
size_t pd_assign_keys(struct pd_version *versions, size_t count, enum pd_grouping grouping);

/* Frees everything except `keys`. */
void pd_version_release(struct pd_version *version);

#endif
