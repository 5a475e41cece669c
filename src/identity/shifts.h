/* Predicts a function's position in the later build, assuming that it moved as far as the functions around it. An edit
 * shifts a whole range of lines (or of columns, in a minified file), and renumbers a whole range of lambdas. */
#ifndef PD_SHIFTS_H
#define PD_SHIFTS_H

#include "identity/matching.h"

/* An anchor is a function that has been paired already. Its two positions show how far its part of the file has
 * moved. */
struct pd_anchor {
    pd_id file;
    int64_t positions[2];
};

typedef PD_ARRAY(struct pd_anchor) pd_anchors;

/* The anchors from the pairs made so far. The caller releases them. */
pd_anchors pd_find_anchors(const struct pd_matching *matching);

/* Whether `second` is where `first` would be if it had moved as far as the nearest anchor above or below it. */
bool pd_follows_anchors(const struct pd_matching *matching, const pd_anchors *anchors, pd_function_id first,
                        pd_function_id second);

/* Predicts the new position of each member on side 0. If a member of side 1 is at that position, it is stored in
 * `expected`, which is indexed by function of side 0. */
void pd_follow_shifts(const struct pd_matching *matching, const pd_anchors *anchors, const struct pd_family *family,
                      pd_function_id *expected);

/* The line and column as one number. Without a line, it is the generated number in the name, or else 0. */
int64_t pd_position_of(struct pd_function_text function);

#endif
