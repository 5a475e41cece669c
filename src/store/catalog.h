/* The entries that a selector matches, and the versions that they form. */
#ifndef PD_STORE_CATALOG_H
#define PD_STORE_CATALOG_H

#include "base/string_set.h"
#include "store/store.h"

/* The runs of one commit; or, of runs that have no commit or have edits beyond it, those that were added together. */
struct pd_catalog_version {
    size_t first; /* entry */
    size_t count;
};

/* A zeroed one is empty. */
struct pd_catalog {
    PD_ARRAY(struct pd_entry) entries; /* version by version, and within one in the order in which they ran */
    PD_ARRAY(struct pd_catalog_version) versions; /* oldest first */
    struct pd_strings texts;                      /* of the entries, with terminators */
};

/* The commit that names an entry's version, or empty text. */
static inline struct pd_text pd_version_commit(const struct pd_entry *entry) {
    return entry->has_edits ? pd_text_of("") : entry->commit;
}

/* Versions are in order of their first runs' times. It may replace the selector's commit by its id. Release the catalog
 * even after a failure. */
PD_MUST_CHECK bool pd_catalog_select(struct pd_catalog *catalog, struct pd_store *store, struct pd_selector *selector,
                                     struct pd_error *error);
void pd_catalog_release(struct pd_catalog *catalog);

/* The id of a revision, which the caller frees; or NULL. An id that git does not know stands as it is. */
char *pd_stored_commit(const char *revision, struct pd_error *error);

#endif
