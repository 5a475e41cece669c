/* The table commands' results, in each style. */
#ifndef PD_LISTING_H
#define PD_LISTING_H

#include <stdio.h>

#include "compare/findings.h"
#include "query/annotation.h"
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
    const struct pd_figures *figures; /* by row */
    struct pd_ranking ranking;
    pd_ids shown;    /* in order */
    size_t left_out; /* rows that were asked for, but are beyond the limit */
};

/* Each `_table` is for people, and is in output/text; each `_data` is JSON or CSV, and is in output/data. */
void pd_write_top_table(const struct pd_listing *listing, const struct pd_listed_rows *rows);
void pd_write_top_data(const struct pd_listing *listing, const struct pd_listed_rows *rows);

void pd_write_calls_table(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                          const struct pd_row_edges *edges);
void pd_write_calls_data(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                         const struct pd_row_edges *edges);

/* `kept` is by node. */
void pd_write_tree_table(const struct pd_listing *listing, const struct pd_listed_rows *rows,
                         const struct pd_tree *tree, const bool *kept);
void pd_write_tree_data(const struct pd_listing *listing, const struct pd_listed_rows *rows, const struct pd_tree *tree,
                        const bool *kept);

void pd_write_info_table(const struct pd_listing *listing, const struct pd_study *study,
                         const pd_thread_costs *threads);
void pd_write_info_data(const struct pd_listing *listing, const struct pd_study *study, const pd_thread_costs *threads);

struct pd_listed_source {
    const struct pd_study *study;
    const struct pd_comparison *comparison; /* NULL for one side */
    pd_annotation files;
    size_t left_out; /* functions */
};

void pd_write_annotation_table(const struct pd_listing *listing, const struct pd_listed_source *listed);
void pd_write_annotation_data(const struct pd_listing *listing, const struct pd_listed_source *listed);

void pd_write_findings_table(const struct pd_listing *listing, const struct pd_findings *findings);
void pd_write_findings_data(const struct pd_listing *listing, const struct pd_findings *findings);

#endif
