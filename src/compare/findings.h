/* What to report of a comparison: which rows, in what order, and why they changed. Every output format renders this
 * value. */
#ifndef PD_FINDINGS_H
#define PD_FINDINGS_H

#include "compare/explanation.h"
#include "compare/gate.h"

enum pd_audience {
    PD_FOR_PROGRAMS, /* every row, each with its explanation */
    PD_FOR_PEOPLE,   /* the verdicts, and as many of the other changes as a reader will look at */
    PD_FOR_COMMENT,  /* a pull request's comment, with fewer rows still */
};

/* All but the audience may be left zero. */
struct pd_findings_plan {
    enum pd_audience audience;
    const size_t *limit;          /* this many rows, whatever the audience would get; SIZE_MAX for all */
    const bool *wanted;           /* by row: list only these, also if they did not change */
    const enum pd_sort_key *sort; /* order by this figure, not by the findings */
    bool ranks_all;               /* the ranking is needed beyond the rows that are listed */
    const struct pd_gate_rules *gate;
};

struct pd_findings {
    const struct pd_comparison *comparison;
    struct pd_ranking ranking;
    pd_ids causes; /* those of the comparison that are listed */
    size_t causes_left_out;
    pd_ids listed;                       /* in order */
    size_t left_out;                     /* of the wanted rows */
    bool any_differs;                    /* of all rows */
    struct pd_explanation *explanations; /* by row */
    bool shows_totals;                   /* the rows are sorted by total cost */
    bool has_gate;
    struct pd_gate gate;
};

struct pd_findings pd_find(const struct pd_comparison *comparison, struct pd_findings_plan plan);

/* The causes alone, with no rows and no ranking. `wanted` is by row, or NULL. */
struct pd_findings pd_find_leading_causes(const struct pd_comparison *comparison, enum pd_audience audience,
                                          const bool *wanted);
void pd_findings_release(struct pd_findings *findings);

/* Whether one cause holds most of the change in the row's self cost. */
bool pd_is_told_by_cause(const struct pd_comparison *comparison, pd_id row);

/* The verdict to show for a listed row. The verdict on a total is not shown if it would only repeat those of the
 * callees. */
enum pd_verdict pd_shown_verdict(const struct pd_comparison *comparison, pd_id row);

#endif
