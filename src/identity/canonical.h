/* A profile's functions under the names that they count for: by the naming rules, and then by the user's. */
#ifndef PD_CANONICAL_H
#define PD_CANONICAL_H

#include "base/regex.h"
#include "model/profile.h"

struct pd_canonical {
    struct pd_profile *table; /* holds only functions; NULL if no function changes */
    pd_function_id *ids;      /* by function of the profile: the one in `table` */
    bool was_renamed;         /* by any of the user's rules */
};

/* `renames` may be NULL. The caller frees `table` and `ids`. */
struct pd_canonical pd_canonical_functions(const struct pd_profile *profile, const struct pd_replacements *renames);

#endif
