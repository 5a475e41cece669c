/* Where a function should stand in the later build, if it moved as its neighbours in the file did. An edit shifts whole
 * stretches of lines, or in a minified file of columns, and renumbers whole stretches of lambdas. */
#ifndef PD_SHIFTS_H
#define PD_SHIFTS_H

#include "identity/matching.h"

/* A pair of functions that shows how far its part of a file has moved. */
struct pd_anchor {
    pd_id file;
    int64_t positions[2];
};

typedef PD_ARRAY(struct pd_anchor) pd_anchors;

/* From the pairs so far. The caller releases them. */
pd_anchors pd_find_anchors(const struct pd_matching *matching);

/* Whether `second` starts just where the nearest anchor above or below puts `first`. */
bool pd_follows_anchors(const struct pd_matching *matching, const pd_anchors *anchors, pd_function_id first,
                        pd_function_id second);

/* Sets `expected`, which is by function of side 0, for those members that have a member of side 1 at their place. */
void pd_follow_shifts(const struct pd_matching *matching, const pd_anchors *anchors, const struct pd_family *family,
                      pd_function_id *expected);

/* The line and column; without a line, the generated number in the name. 0 if there is none of these. */
int64_t pd_position_of(struct pd_function_text function);

#endif
