/* The entries that a selector matches, and the versions that they form. */
#ifndef PD_STORE_CATALOG_H
#define PD_STORE_CATALOG_H

#include "base/string_set.h"
#include "store/store.h"

/* A version is the runs of one commit. Runs with no commit, or with uncommitted edits, form a version with the runs
 * that were added together with them. */
struct pd_catalog_version {
    size_t first; /* an index into the catalog's entries */
    size_t count;
};

/* A zeroed one is empty. */
struct pd_catalog {
    PD_ARRAY(struct pd_entry) entries; /* version by version, and within one in the order in which they ran */
    PD_ARRAY(struct pd_catalog_version) versions; /* oldest first */
    struct pd_strings texts;                      /* owns the entries' texts, which are NUL-terminated */
};

/* The commit that names an entry's version, or empty text. */
static inline struct pd_text pd_version_commit(const struct pd_entry *entry) {
    return entry->has_edits ? pd_text_of("") : entry->commit;
}

/* Fills the catalog, with versions ordered by the time of their first run. It may replace a revision name in
 * `selector->commit` by the commit id. Release the catalog even after a failure. */
PD_MUST_CHECK bool pd_catalog_select(struct pd_catalog *catalog, struct pd_store *store, struct pd_selector *selector,
                                     struct pd_error *error);
void pd_catalog_release(struct pd_catalog *catalog);

/* Resolves a git revision to a commit id, which the caller frees; or NULL. A hexadecimal id that git does not know is
 * accepted as given. */
char *pd_stored_commit(const char *revision, struct pd_error *error);

#endif
