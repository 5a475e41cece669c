/* Where in the source a cause lies. */
#ifndef PD_CAUSES_SOURCE_H
#define PD_CAUSES_SOURCE_H

#include "query/edits.h"

struct pd_cause;

/* A zeroed struct means that there is no source. */
struct pd_cause_source {
    struct pd_source_line line; /* the line that holds most of the change. The base's line if the head lacks it */
    enum pd_edit edit;          /* whether the cause's function was edited */
    enum pd_edit path_edit;     /* if it was not: whether one on its path, or one where the cost arose, was */
    pd_id edited_row;           /* the row that `path_edit` refers to */
    pd_source_lines quote;      /* `line` and the edits nearest to it, in the order of a diff */
};

/* The head's costs are divided by `common_factor`. The caller releases `quote`. */
struct pd_cause_source pd_find_cause_source(struct pd_selection selection, const struct pd_cause *cause,
                                            double common_factor);

static inline const struct pd_source_file *pd_cause_file(const struct pd_cause_source *source) {
    return source->line.pair.files[source->line.side];
}

#endif
