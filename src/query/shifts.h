/* Guesses how far a function's lines moved between the sides, from the costs of the lines. Used without source. */
#ifndef PD_LINE_SHIFTS_H
#define PD_LINE_SHIFTS_H

#include "query/lines.h"

struct pd_shift {
    int64_t distance; /* from the base's lines to the head's */
    bool is_sure;     /* all lines moved by `distance`, and none was added or removed between them */
    bool has_moved;   /* the two sides cannot have had the same source */
};

/* `lines` has a function's lines in one file on each side, without line 0. `starts` has the function's first line on
 * each side, or 0 if that is unknown. */
struct pd_shift pd_guess_shift(struct pd_selection selection, const struct pd_line_range lines[2],
                               const uint32_t starts[2]);

/* The line with that number, or NULL. */
const struct pd_line_cost *pd_find_line(struct pd_line_range lines, int64_t number);

#endif
