#include "store/versions.h"

#include "base/git.h"

static struct pd_text commit_of(const struct pd_catalog *catalog, size_t version) {
    return pd_version_commit(&catalog->entries.items[catalog->versions.items[version].first]);
}

static pd_ids ask_git(const struct pd_catalog *catalog) {
    const char **commits = PD_NEW(const char *, catalog->versions.count);
    for (pd_id version = 0; version < catalog->versions.count; version++) {
        commits[version] = commit_of(catalog, version).data;
    }
    pd_ids known = pd_git_order(commits, catalog->versions.count);
    free(commits);
    return known;
}

void pd_order_versions_by_git(struct pd_catalog *catalog) {
    pd_ids known = ask_git(catalog);
    struct pd_catalog_version *ordered = PD_NEW(struct pd_catalog_version, known.count);
    bool *is_known = PD_NEW(bool, catalog->versions.count);
    for (size_t i = 0; i < known.count; i++) {
        ordered[i] = catalog->versions.items[known.items[i]];
        is_known[known.items[i]] = true;
    }
    for (size_t place = 0, next = 0; place < catalog->versions.count; place++) {
        if (is_known[place]) {
            catalog->versions.items[place] = ordered[next++];
        }
    }
    free(is_known);
    free(ordered);
    PD_RELEASE(known);
}

void pd_keep_versions(struct pd_catalog *catalog, size_t first, size_t count) {
    __typeof__(catalog->entries) kept = {0};
    for (size_t i = 0; i < count; i++) {
        struct pd_catalog_version version = catalog->versions.items[first + i];
        catalog->versions.items[i] = (struct pd_catalog_version){kept.count, version.count};
        for (size_t entry = 0; entry < version.count; entry++) {
            PD_PUSH(kept, catalog->entries.items[version.first + entry]);
        }
    }
    catalog->versions.count = count;
    PD_RELEASE(catalog->entries);
    catalog->entries = kept;
}
