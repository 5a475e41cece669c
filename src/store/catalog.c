#include "store/catalog.h"

#include <ctype.h>

#include "base/git.h"
#include "store/versions.h"

char *pd_stored_commit(const char *revision, struct pd_error *error) {
    enum { SHORTEST_ID = 4 };
    struct pd_text text = pd_text_of(revision);
    char *commit = pd_is_whole_commit_id(text) ? NULL : pd_git_commit(text, error);
    if (!commit && text.size >= SHORTEST_ID && pd_text_is_hex_digits(text)) {
        commit = pd_text_copy(text);
        for (char *digit = commit; *digit; digit++) {
            *digit = (char)tolower(*digit);
        }
    }
    return commit;
}

static void keep_entry(void *context, const struct pd_entry *entry) {
    struct pd_catalog *catalog = context;
    PD_PUSH(catalog->entries, *entry);
    for (size_t i = 0; i < PD_ENTRY_TEXTS; i++) {
        struct pd_text *text = pd_entry_text(&PD_LAST(catalog->entries), i);
        *text = pd_strings_text(&catalog->texts, pd_strings_intern(&catalog->texts, *text));
    }
}

/* Git is asked only if the store does not know the commit as it is typed. */
static bool list_entries(struct pd_catalog *catalog, struct pd_store *store, struct pd_selector *selector,
                         struct pd_error *error) {
    if (!pd_store_list(store, selector, keep_entry, catalog, error)) {
        return false;
    }
    if (catalog->entries.count || !pd_text_of(selector->commit).size) {
        return true;
    }
    char *commit = pd_stored_commit(selector->commit, error);
    if (!commit) {
        return pd_fail(error, "commit=%s: %s", selector->commit, error->message);
    }
    free(selector->commit);
    selector->commit = commit;
    selector->is_commit_short = !pd_is_whole_commit_id(pd_text_of(commit));
    return pd_store_list(store, selector, keep_entry, catalog, error);
}

static int compare_versions(const struct pd_entry *a, const struct pd_entry *b) {
    int order = pd_text_compare(pd_version_commit(a), pd_version_commit(b));
    return order || pd_version_commit(a).size ? order : PD_ORDER(a->batch, b->batch);
}

static int by_time(const struct pd_entry *a, const struct pd_entry *b) {
    return a->time != b->time ? PD_ORDER(a->time, b->time) : PD_ORDER(a->batch, b->batch);
}

static int by_version_and_time(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_entry *a = left;
    const struct pd_entry *b = right;
    int order = compare_versions(a, b);
    order = order ? order : by_time(a, b);
    /* The same order in which a directory's files are read. */
    order = order ? order : strverscmp(a->name.data, b->name.data);
    return order ? order : PD_ORDER(a->id, b->id);
}

static int by_first_run(const void *left, const void *right, void *entries) {
    const struct pd_entry *a = (struct pd_entry *)entries + ((const struct pd_catalog_version *)left)->first;
    const struct pd_entry *b = (struct pd_entry *)entries + ((const struct pd_catalog_version *)right)->first;
    return by_time(a, b) ? by_time(a, b) : compare_versions(a, b);
}

static void find_versions(struct pd_catalog *catalog) {
    struct pd_entry *entries = catalog->entries.items;
    pd_sort(entries, catalog->entries.count, sizeof *entries, by_version_and_time, NULL);
    struct pd_table seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < catalog->entries.count; i++) {
        if (pd_table_intern(&seen, pd_key_of_number(entries[i].id, 0), i) != i) {
            continue;
        }
        if (!kept || compare_versions(&entries[kept - 1], &entries[i])) {
            PD_PUSH(catalog->versions, (struct pd_catalog_version){kept});
        }
        entries[kept++] = entries[i];
        PD_LAST(catalog->versions).count++;
    }
    catalog->entries.count = kept;
    pd_table_release(&seen);
    pd_sort(catalog->versions.items, catalog->versions.count, sizeof(struct pd_catalog_version), by_first_run, entries);
}

bool pd_catalog_select(struct pd_catalog *catalog, struct pd_store *store, struct pd_selector *selector,
                       struct pd_error *error) {
    if (!list_entries(catalog, store, selector, error)) {
        return false;
    }
    find_versions(catalog);
    if (selector->is_commit_short && catalog->versions.count > 1) {
        return pd_fail(error, "commit=%s: %zu stored commits start with these digits; give more of the id",
                       selector->commit, catalog->versions.count);
    }
    if (selector->last && selector->last < catalog->versions.count) {
        pd_order_versions_by_git(catalog);
        pd_keep_versions(catalog, catalog->versions.count - selector->last, selector->last);
    }
    return true;
}

void pd_catalog_release(struct pd_catalog *catalog) {
    PD_RELEASE(catalog->entries);
    PD_RELEASE(catalog->versions);
    pd_strings_release(&catalog->texts);
}
