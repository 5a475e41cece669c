/* A selection is one metric, for all samples or for one thread or label. Its block has all that the page shows of
 * it. */
#ifndef PD_PAGE_SELECTION_H
#define PD_PAGE_SELECTION_H

#include "compare/findings.h"
#include "output/page/blocks.h"

/* The most that one block may hold. */
struct pd_page_budget {
    size_t boxes;
    size_t run_values;
    size_t annotated_rows;
};

struct pd_shown_selection {
    struct pd_selection selection;
    const struct pd_findings *findings; /* NULL for a single profile */
    pd_ids ranked;                      /* all rows, in the order of the block's columns */
    const pd_id *ids;                   /* by row: its place in the page's list of functions */
    struct pd_page_budget budget;
    bool omits_source;
};

/* The totals, each function's figures and runs, and a call graph's edges. */
void pd_describe_figures(struct pd_fields *fields, const struct pd_shown_selection *shown);

void pd_describe_comparison(struct pd_fields *fields, const struct pd_shown_selection *shown);

/* The call tree, from which the page makes all of its graphs. */
void pd_describe_tree(struct pd_fields *fields, const struct pd_shown_selection *shown);

/* Each function's lines, with their source and costs. */
void pd_describe_lines(struct pd_fields *fields, const struct pd_shown_selection *shown);

#endif
