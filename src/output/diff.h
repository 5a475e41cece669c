/* A comparison, in each style. */
#ifndef PD_DIFF_H
#define PD_DIFF_H

#include "base/fields.h"
#include "compare/explanation.h"
#include "compare/gate.h"
#include "output/text/grid.h"

struct pd_diff {
    const struct pd_comparison *comparison;
    struct pd_ranking ranking;
    pd_ids shown;               /* in order; limits are already applied */
    size_t left_out;            /* by those limits */
    struct pd_path *paths;      /* by row */
    const struct pd_gate *gate; /* or NULL */
};

void pd_write_diff_table(const struct pd_listing *listing, const struct pd_diff *diff);
void pd_write_diff_fields(const struct pd_listing *listing, const struct pd_diff *diff);

/* The parts of the JSON: the field `overall`, and the fields of one function. `row` is PD_NONE for a CSV header. */
void pd_document_overall(struct pd_fields *fields, const struct pd_comparison *comparison);
void pd_document_change(struct pd_fields *fields, const struct pd_diff *diff, pd_id row);

/* "more-calls", "costlier-calls", "fewer-calls", "cheaper-calls", "both" or NULL. */
const char *pd_cause_name(struct pd_cause cause);

const char *pd_gate_status_name(enum pd_gate_status status);
void pd_say_gate_reason(struct pd_grid *grid, const struct pd_comparison *comparison, struct pd_gate_reason reason);

/* The gate's status and reasons, for people. */
void pd_write_gate(struct pd_grid *grid, const struct pd_diff *diff);

#endif
