/* One function under several descriptions, in the runs of one build: each run may have its own directory, load
 * addresses or temporary library. Two descriptions can be one function only if no run holds both. The result does not
 * depend on the order of the runs. */
#ifndef PD_ALIASES_H
#define PD_ALIASES_H

#include "base/bits.h"
#include "model/profile.h"

/* By function. Both are NULL if nothing needs another description. */
struct pd_aliases {
    pd_function_id *leaders;        /* the one that stands for its aliases: the one that most runs hold */
    struct pd_function_text *texts; /* the description that aliases share; it points into the profile */
};

/* `runs` gives the functions of `sum` that each run holds. */
struct pd_aliases pd_find_aliases(const struct pd_profile *sum, const pd_bits *runs, size_t run_count,
                                  bool mixes_formats);
void pd_aliases_release(struct pd_aliases *aliases);

#endif
