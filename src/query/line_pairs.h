/* Which line of a row in the base is which in the head: through the source's diff, or else by query/shifts.h. */
#ifndef PD_LINE_PAIRS_H
#define PD_LINE_PAIRS_H

#include "query/row_files.h"
#include "query/shifts.h"

struct pd_line_pair {
    const struct pd_line_cost *sides[2]; /* NULL where the profile lacks it */
    bool is_sure;
};

typedef PD_ARRAY(struct pd_line_pair) pd_line_pairs;

/* Each of the row's lines is in one pair. The caller releases them. */
pd_line_pairs pd_pair_lines(struct pd_selection selection, pd_id row);

/* That of the lines in the row's own file. */
struct pd_shift pd_shift_of_row(struct pd_selection selection, pd_id row);

/* A number for each pair of lines, from 1, by which `--by line` finds its rows on both sides. */
struct pd_line_keys {
    uint32_t *of_frame[2]; /* by frame of a run set's sum */
    PD_ARRAY(bool) is_sure;
};

/* The selection is of a plain study. */
struct pd_line_keys pd_find_line_keys(struct pd_selection selection);
void pd_line_keys_release(struct pd_line_keys *keys);

#endif
