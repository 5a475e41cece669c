/* Two sides of unequal detail. Where one cannot tell overloads or namesakes apart, the other's must count as one too.
 */
#ifndef PD_DETAIL_H
#define PD_DETAIL_H

#include "model/profile.h"

/* A profile's functions: `texts` by function, or the profile's own if that is NULL. */
struct pd_descriptions {
    const struct pd_profile *profile;
    const struct pd_function_text *texts;
};

static inline struct pd_function_text pd_description(struct pd_descriptions all, pd_function_id function) {
    return all.texts ? all.texts[function] : pd_profile_function_text(all.profile, function);
}

/* New texts for `own`, equal for functions that `other` has as one; NULL if there are none. The caller frees them. */
struct pd_function_text *pd_match_detail(struct pd_descriptions own, struct pd_descriptions other);

#endif
