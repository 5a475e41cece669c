/* One file or module under several paths, in the runs of one build. */
#ifndef PD_PLACE_ALIASES_H
#define PD_PLACE_ALIASES_H

#include "identity/classes.h"
#include "identity/paths.h"

/* By function: the path that stands for its own, or 0. `functions` gives the runs that hold each function of `sum`.
 * The caller frees the array. */
pd_string_id *pd_find_place_aliases(const struct pd_profile *sum, const struct pd_classes *functions,
                                    enum pd_place_kind kind);

#endif
