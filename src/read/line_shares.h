/* Assigns line numbers to samples, for V8 and older stackprof. These count the hits on each line of a node or function
 * (a "row"), but do not say which samples those were. A row's samples are distributed over its lines in proportion to
 * the hits, so the row's cost does not change. */
#ifndef PD_LINE_SHARES_H
#define PD_LINE_SHARES_H

#include "model/profile.h"

struct pd_line_share {
    uint32_t line;
    double hits;
    double dealt; /* the samples assigned to it so far */
};

/* A zeroed one is empty. */
struct pd_line_shares {
    PD_ARRAY(struct pd_line_share) all;
    pd_ids ends; /* by row: where its lines end in `all` */
};

/* For each row in turn: add its lines, if it has any, and end it. An impossible line is ignored. */
void pd_line_shares_add(struct pd_line_shares *shares, int64_t line, double hits);
void pd_line_shares_end_row(struct pd_line_shares *shares);

/* The stack of a row's next sample: `stack`, with a line in its last frame if the row has any. */
pd_stack_id pd_line_shares_deal(struct pd_line_shares *shares, pd_id row, pd_stack_id stack,
                                struct pd_profile *profile);

void pd_line_shares_release(struct pd_line_shares *shares);

#endif
