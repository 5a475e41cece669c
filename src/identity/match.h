/* Which function of one build is which of another, where lines move, files are renamed and lambdas are numbered
 * anew. docs/comparing.md gives the rules in words. */
#ifndef PD_MATCH_H
#define PD_MATCH_H

#include "model/profile.h"

/* What a profile's functions stand for. */
enum pd_grouping { PD_BY_FUNCTION, PD_BY_LINE, PD_BY_FILE, PD_BY_MODULE, PD_BY_THREAD };

/* For each function of `second`, its counterpart in `first` or PD_NONE. No two share one. The caller frees the array.
 */
pd_id *pd_match_functions(const struct pd_profile *first, const struct pd_profile *second, enum pd_grouping grouping);

#endif
