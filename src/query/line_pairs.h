/* Pairs a function's lines in the base with its lines in the head. It uses the diff of the source, or without source
 * the guess of query/shifts.h. */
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

/* How far the lines in the function's own file moved between the sides. */
struct pd_shift pd_shift_of_row(struct pd_selection selection, pd_id row);

/* Numbers the pairs of lines from 1. `--by line` matches the two sides' rows by these numbers. */
struct pd_line_keys {
    uint32_t *of_frame[2]; /* by frame of a run set's sum */
    PD_ARRAY(bool) is_sure;
};

/* The selection's study must be plain (pd_query_is_plain). */
struct pd_line_keys pd_find_line_keys(struct pd_selection selection);
void pd_line_keys_release(struct pd_line_keys *keys);

#endif
