/* Handles sides that describe functions in unequal detail. If one side cannot tell overloads or functions of the same
 * name apart, they must count as one function on the other side too. */
#ifndef PD_DETAIL_H
#define PD_DETAIL_H

#include "model/profile.h"

/* The descriptions of a profile's functions. `texts` is indexed by function. If it is NULL, the profile's own are
 * used. */
struct pd_descriptions {
    const struct pd_profile *profile;
    const struct pd_function_text *texts;
};

static inline struct pd_function_text pd_description(struct pd_descriptions all, pd_function_id function) {
    return all.texts ? all.texts[function] : pd_profile_function_text(all.profile, function);
}

/* New descriptions for `own`, in which functions that `other` cannot tell apart are equal. NULL if there are no such
 * functions. The caller frees the array. */
struct pd_function_text *pd_match_detail(struct pd_descriptions own, struct pd_descriptions other);

#endif
