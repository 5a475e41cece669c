#include "store/versions.h"

#include "base/git.h"
#include "base/process.h"

static struct pd_text commit_of(const struct pd_catalog *catalog, size_t version) {
    return pd_version_commit(&catalog->entries.items[catalog->versions.items[version].first]);
}

/* The versions whose commits git knows, in its order. Without git or a repository there are none. */
static pd_ids ask_git(const struct pd_catalog *catalog) {
    struct pd_table versions = {0};
    pd_buffer commits = {0};
    for (pd_id version = 0; version < catalog->versions.count; version++) {
        struct pd_text commit = commit_of(catalog, version);
        if (pd_is_whole_commit_id(commit)) {
            pd_table_set(&versions, pd_key_of_text(commit), version);
            pd_buffer_format(&commits, "%s\n", commit.data);
        }
    }
    struct pd_process_plan plan = {PD_GIT("rev-list", "--date-order", "--reverse", "--ignore-missing", "--stdin"),
                                   .input = pd_buffer_text(&commits)};
    pd_buffer history = {0};
    pd_ids known = {0};
    struct pd_error unused;
    if (versions.count > 1 && pd_process_capture(plan, &history, &unused) == 0) {
        struct pd_text rest = pd_buffer_text(&history);
        for (struct pd_text commit; pd_text_take_line(&rest, &commit);) {
            pd_id version = pd_table_find(&versions, pd_key_of_text(commit));
            if (version != PD_NONE) {
                PD_PUSH(known, version);
            }
        }
    }
    PD_RELEASE(history);
    PD_RELEASE(commits);
    pd_table_release(&versions);
    return known;
}

void pd_order_versions_by_git(struct pd_catalog *catalog) {
    pd_ids known = ask_git(catalog);
    struct pd_version *ordered = PD_NEW(struct pd_version, known.count);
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
        struct pd_version version = catalog->versions.items[first + i];
        catalog->versions.items[i] = (struct pd_version){kept.count, version.count};
        for (size_t entry = 0; entry < version.count; entry++) {
            PD_PUSH(kept, catalog->entries.items[version.first + entry]);
        }
    }
    catalog->versions.count = count;
    PD_RELEASE(catalog->entries);
    catalog->entries = kept;
}
