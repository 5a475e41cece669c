/* Writes a history as a table, JSON, CSV or an HTML page. */
#ifndef PD_OUTPUT_HISTORY_H
#define PD_OUTPUT_HISTORY_H

#include "base/fields.h"
#include "history/outline.h"
#include "output/listing.h"

/* `id` and `subject` may be NULL. */
struct pd_version_commit {
    const char *id;
    char *subject;
    uint64_t new_commits; /* since the previous version, counting a merge as one; 0 if none or unknown */
};

struct pd_listed_history {
    struct pd_history_outline outline;
    const struct pd_version_commit *commits; /* by version */
};

void pd_write_history_table(const struct pd_listing *listing, const struct pd_listed_history *listed);
void pd_write_history_data(const struct pd_listing *listing, const struct pd_listed_history *listed);
void pd_write_history_page(FILE *out, const struct pd_listed_history *listed, const char *title);

/* The fields of the JSON document, which the page holds too. */
void pd_document_history(struct pd_fields *fields, const struct pd_listed_history *listed);

/* The version's name, shortened if it is a commit id. */
struct pd_text pd_short_version_name(const struct pd_listed_history *listed, size_t version);

#endif
