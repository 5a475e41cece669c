/* A diff shows moved or edited lines as removed and added. This pairs them again, so that their costs can be compared.
 * Private to source/diff.c. */
#ifndef PD_MOVED_LINES_H
#define PD_MOVED_LINES_H

#include "source/diff.h"

/* The lines removed from the base at one place, and those added to the head there. */
struct pd_hunk {
    struct pd_line_span sides[2];
};

typedef PD_ARRAY(struct pd_hunk) pd_hunks;

void pd_pair_moved_lines(struct pd_source_diff *diff, const pd_hunks *hunks);

static inline void pd_pair_source_lines(struct pd_source_diff *diff, uint32_t base, uint32_t head) {
    diff->partners[0][base] = diff->counterparts[0][base] = head;
    diff->partners[1][head] = diff->counterparts[1][head] = base;
}

#endif
