/* Finds files and modules that have different paths in different runs of one build. */
#ifndef PD_PLACE_ALIASES_H
#define PD_PLACE_ALIASES_H

#include "identity/classes.h"
#include "identity/paths.h"

/* For each function, the path to use for its file or module, or 0 if it has none. `functions` says which runs have each
 * function of `sum`. The caller frees the array. */
pd_string_id *pd_find_place_aliases(const struct pd_profile *sum, const struct pd_classes *functions,
                                    enum pd_place_kind kind);

#endif
