/* One function under several descriptions, in the runs of one build. The naming rules join JIT tiers and clones. Beyond
 * that, each run may have its own directory, load addresses or temporary library; two such descriptions can be one
 * function only if no run holds both. The result does not depend on the order of the runs. */
#ifndef PD_ALIASES_H
#define PD_ALIASES_H

#include "base/bits.h"
#include "base/regex.h"
#include "model/profile.h"

/* The arrays are by function. Both are NULL if nothing needs another description. */
struct pd_aliases {
    pd_id *leaders;                 /* equal only for functions that no run holds together */
    struct pd_function_text *texts; /* the description that aliases share; it points into the profile or `names` */
    struct pd_profile *names;
    bool was_renamed; /* any function, by the plan's `renames` */
};

struct pd_alias_plan {
    const pd_bits *runs; /* the functions that each run holds; not needed for a lone run */
    size_t run_count;
    bool mixes_formats;
    const struct pd_replacements *renames; /* or NULL */
};

struct pd_aliases pd_find_aliases(const struct pd_profile *sum, struct pd_alias_plan plan);
void pd_aliases_release(struct pd_aliases *aliases);

#endif
