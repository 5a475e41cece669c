/* Where in the source a cause lies. */
#ifndef PD_CAUSES_SOURCE_H
#define PD_CAUSES_SOURCE_H

#include "query/edits.h"

struct pd_cause;

/* A zeroed one is without source. */
struct pd_cause_source {
    struct pd_source_line line; /* that holds most of the change; the base's if the head lacks it */
    enum pd_edit edit;          /* of the function */
    enum pd_edit path_edit;     /* of the functions that lead to it, and those in which its cost shows */
    pd_id edited_row;           /* the nearest of those that was edited */
    pd_source_lines quote;      /* that line and the edits nearest to it, in the order of a diff */
};

/* The head's costs are divided by `common_factor`. Release `quote`. */
struct pd_cause_source pd_find_cause_source(struct pd_selection selection, const struct pd_cause *cause,
                                            double common_factor);

static inline const struct pd_source_file *pd_cause_file(const struct pd_cause_source *source) {
    return source->line.pair.files[source->line.side];
}

#endif
