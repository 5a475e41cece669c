/* The rows of gprof's listings, whose call graph VTune's gprof-cc report imitates:
 *
 *      29.75   1.12   1.12   4200   0.00   0.00  parse         flat: %, cumulative, self, calls, two costs per call
 *                     0.33   2.08   21/21        main [2]      arc: self, children, calls; any may be blank
 *     [3]      63.7   0.33   2.08   21+4       load [3]        entry: %, self, children, calls + recursive calls
 *
 * Rows are recognised by their shape and not by column positions, which long numbers can shift. */
#ifndef PD_GPROF_LAYOUT_H
#define PD_GPROF_LAYOUT_H

#include <stdint.h>

#include "base/text.h"

enum pd_gprof_row_kind { PD_GPROF_FLAT, PD_GPROF_ARC, PD_GPROF_ENTRY };

/* Figures that the row leaves blank are PD_UNKNOWN. */
struct pd_gprof_row {
    enum pd_gprof_row_kind kind;
    struct pd_text name; /* without its cycle and index */
    uint32_t index;
    bool is_unlisted; /* the index is in parentheses, so the function has no entry */
    bool is_in_cycle;
    double percent;
    double self_ns;
    double children_ns;
    double calls;
};

bool pd_gprof_parse_row(struct pd_text line, struct pd_gprof_row *row);

/* False for `<spontaneous>` and `<cycle 1 as a whole>`. */
bool pd_gprof_is_function(struct pd_text name);

/* Whether a line that failed to parse begins or ends like a row. */
bool pd_gprof_resembles_row(struct pd_text line);

#endif
