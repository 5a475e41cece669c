/* Which rows a comparison's table shows without --limit. */
#ifndef PD_DIFF_ROWS_H
#define PD_DIFF_ROWS_H

#include "output/diff.h"

/* No other kind of row has more room. */
enum { PD_MOST_VERDICTS_SHOWN = 40 };

/* Keeps the verdicts, and as many of the other changes as a reader will look at. */
void pd_keep_telling_rows(struct pd_diff *diff, bool is_comment, bool lists_unchanged);

#endif
