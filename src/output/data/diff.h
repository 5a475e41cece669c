/* The pieces of a comparison's JSON that the page holds too. */
#ifndef PD_DATA_DIFF_H
#define PD_DATA_DIFF_H

#include "output/data/document.h"

/* An object with `delta`, `interval`, `common_factor` and `verdict`. */
void pd_document_overall(struct pd_fields *fields, const char *name, const struct pd_comparison *comparison,
                         struct pd_test test);

/* The fields of one function. `ids` is by row. A renamed function is one record here. */
void pd_document_finding(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids, pd_id row);

/* The list `causes`. `ids` is by row. */
void pd_document_causes(struct pd_fields *fields, const struct pd_findings *findings, const pd_id *ids);

#endif
