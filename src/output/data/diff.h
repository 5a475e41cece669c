/* The pieces of a comparison's JSON that the page holds too. */
#ifndef PD_DATA_DIFF_H
#define PD_DATA_DIFF_H

#include "output/data/document.h"

/* Rounds a fraction to seven significant digits. Estimates come from single-precision costs, so more would be noise. */
double pd_rounded(double value);

/* `interval`; in CSV, `interval_low` and `interval_high`. */
void pd_document_interval(struct pd_fields *fields, struct pd_test test);

/* An object with `delta`, `interval`, `common_factor` and `verdict`. */
void pd_document_overall(struct pd_fields *fields, const char *name, const struct pd_comparison *comparison,
                         struct pd_test test);

/* The fields of one function. `ids` is by row. A renamed function is one record here, not two as in `diff --json`. */
void pd_document_finding(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids, pd_id row);

/* The fields of one cause. */
void pd_document_cause(struct pd_fields *fields, const struct pd_comparison *comparison, const pd_id *ids,
                       const struct pd_cause *cause);

/* The object `gate`. */
void pd_document_gate(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids);

/* Writes everything after pd_document_start for a comparison, and finishes the document. */
void pd_document_findings(struct pd_fields *fields, const struct pd_listing *listing,
                          const struct pd_findings *findings);

#endif
