/* Finds aliases: descriptions (name, file, module, line) that stand for the same function in the runs of one build.
 *
 * The rules in name_rules.c already merge JIT tiers and compiler clones. But each run may also have its own directory,
 * load addresses or temporary library. Two descriptions that differ in those ways are merged only if no run has both.
 * The result does not depend on the order of the runs. */
#ifndef PD_ALIASES_H
#define PD_ALIASES_H

#include "base/bits.h"
#include "base/regex.h"
#include "model/profile.h"

/* The arrays are indexed by function. Both are NULL if no function's description changes. */
struct pd_aliases {
    pd_id *leaders;                 /* two functions can have the same leader only if no run has both */
    struct pd_function_text *texts; /* the description that aliases share; it points into the profile or `names` */
    struct pd_profile *names;
    bool was_renamed; /* whether the plan's `renames` changed any function */
};

struct pd_alias_plan {
    const pd_bits *runs; /* the functions that each run has; not needed if there is only one run */
    size_t run_count;
    bool mixes_formats;
    const struct pd_replacements *renames; /* or NULL */
};

struct pd_aliases pd_find_aliases(const struct pd_profile *sum, struct pd_alias_plan plan);
void pd_aliases_release(struct pd_aliases *aliases);

#endif
