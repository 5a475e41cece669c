/* Without source: how far a function's lines moved between the sides, judged by where its cost lies. */
#ifndef PD_LINE_SHIFTS_H
#define PD_LINE_SHIFTS_H

#include "query/lines.h"

struct pd_shift {
    int64_t distance; /* from the base's lines to the head's */
    bool is_sure;     /* all lines moved by that, and none was put in or taken out between them */
    bool has_moved;   /* the two sides cannot be of one text */
};

/* `lines` is by side: a row's lines in one file, without line 0. `starts` is by side, and 0 where unknown. */
struct pd_shift pd_guess_shift(struct pd_selection selection, const struct pd_line_range lines[2],
                               const uint32_t starts[2]);

/* The one of that number, or NULL. */
const struct pd_line_cost *pd_find_line(struct pd_line_range lines, int64_t number);

#endif
