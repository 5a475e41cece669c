/* The table commands' results, in each style. */
#ifndef PD_LISTING_H
#define PD_LISTING_H

#include <stdio.h>

#include "query/ranking.h"
#include "query/threads.h"
#include "query/tree.h"

enum pd_style { PD_STYLE_TABLE, PD_STYLE_MARKDOWN, PD_STYLE_JSON, PD_STYLE_CSV };

/* Where and how to write. A failed write shows in ferror(out). */
struct pd_listing {
    FILE *out;
    enum pd_style style;
    size_t width; /* of the terminal, or 0 for no bound */
    bool has_color;
    size_t limit; /* rows; SIZE_MAX for all */
};

static inline bool pd_listing_is_for_people(const struct pd_listing *listing) {
    return listing->style == PD_STYLE_TABLE || listing->style == PD_STYLE_MARKDOWN;
}

/* The rows of a study's chosen metric. */
struct pd_listed_rows {
    const struct pd_study *study;
    struct pd_figures *figures; /* by row */
    struct pd_ranking ranking;
    pd_ids shown; /* those that were asked for, in order, before the limit */
};

void pd_write_top(const struct pd_listing *listing, const struct pd_listed_rows *rows);
void pd_write_calls(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_links *links);

/* `kept` is by node. */
void pd_write_tree(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_tree *tree,
                   const bool *kept);

void pd_write_info(const struct pd_listing *listing, const struct pd_study *study, const pd_thread_costs *threads);

#endif
