/* The fields that JSON and CSV results share. docs/json.md describes them. */
#ifndef PD_DOCUMENT_H
#define PD_DOCUMENT_H

#include "base/fields.h"
#include "output/listing.h"

#define PD_JSON_SCHEMA 1

/* For JSON, opens the document and writes the metric, the sides' totals and the warnings. */
struct pd_fields pd_document_start(const struct pd_listing *listing, const struct pd_study *study);

/* For JSON, opens a list of rows that is the document's last field; pd_document_finish closes both. */
void pd_document_start_rows(struct pd_fields *fields, const char *name);
void pd_document_finish(struct pd_fields *fields);

void pd_document_warnings(struct pd_fields *fields, const pd_warnings *warnings);

/* `id` and `name`. `ids` is by row. */
void pd_document_reference(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids, pd_id row);

/* `id`, `name`, `file`, `line` and `module`. */
void pd_document_function(struct pd_fields *fields, pd_id id, struct pd_function_text function);

/* The same fields for a row, and for two sides also `presence`. */
void pd_document_identity(struct pd_fields *fields, const struct pd_study *study, const pd_id *ids, pd_id row);

/* A boolean, or null where it is unknown. */
void pd_document_edit(struct pd_fields *fields, const char *name, enum pd_edit edit);

/* `self`, `total` and perhaps `calls`; for two sides, `base`, `head` and `delta` with those. */
void pd_document_figures(struct pd_fields *fields, const struct pd_study *study, const struct pd_figures *figures,
                         bool with_calls);

/* In JSON: `file`, for two sides `base_file`, and the lists `functions` and `lines`. */
void pd_document_annotated_file(struct pd_fields *fields, const struct pd_study *study,
                                const struct pd_annotated_file *file);

#endif
