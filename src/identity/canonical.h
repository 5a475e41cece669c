/* Gives a profile's functions their canonical names. The rules in name_rules.c apply first, and then the user's. */
#ifndef PD_CANONICAL_H
#define PD_CANONICAL_H

#include "base/regex.h"
#include "model/profile.h"

struct pd_canonical {
    struct pd_profile *table; /* holds only functions; NULL if no function changes */
    pd_function_id *ids;      /* for each function of the profile, its id in `table` */
    bool was_renamed;         /* whether any of the user's rules matched */
};

/* `renames` may be NULL. The caller frees `table` and `ids`. */
struct pd_canonical pd_canonical_functions(const struct pd_profile *profile, const struct pd_replacements *renames);

#endif
