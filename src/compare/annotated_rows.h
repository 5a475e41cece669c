/* Which functions `annotate` shows. */
#ifndef PD_ANNOTATED_ROWS_H
#define PD_ANNOTATED_ROWS_H

#include "compare/comparison.h"

struct pd_annotated_rows {
    pd_ids rows;        /* the causes, and then the others by their cost or its change */
    size_t cause_count; /* how many of `rows` are causes */
};

/* Chooses among the rows that have lines. `comparison` is NULL for one side. `wanted` has a flag for each row. If it is
 * NULL, libraries without source are left out. Release `rows`. */
struct pd_annotated_rows pd_choose_annotated_rows(struct pd_selection selection, const struct pd_comparison *comparison,
                                                  const bool *wanted);

#endif
