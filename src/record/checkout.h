/* The uncommitted changes in the user's checkout. Recordings and the default store do not count as changes. Nothing
 * here changes the user's files, index or refs. */
#ifndef PD_CHECKOUT_H
#define PD_CHECKOUT_H

#include "base/string_list.h"

/* Zeroed, it stands for no checkout. Paths are relative to the root. */
struct pd_checkout {
    char *root;
    char *commit;
    bool has_edits;              /* in files that git tracks */
    bool has_new_text;           /* a file that git neither tracks nor ignores, and that may be source */
    pd_string_list new_binaries; /* the other untracked files, which are mostly build outputs */
    pd_string_list own_outputs;  /* recordings and stores, which the fields above leave out */
};

/* Reads the checkout that holds the current directory. `commit` is NULL without git, or before the first commit. */
struct pd_checkout pd_checkout_read(void);
void pd_checkout_release(struct pd_checkout *checkout);

/* Commits the working tree without updating any ref, and returns the id, or NULL. The caller frees it. The same files
 * always give the same id, and an unchanged tree gives the checkout's own commit. `scratch` is a directory for a
 * temporary index. */
char *pd_checkout_snapshot(const struct pd_checkout *checkout, const char *scratch, struct pd_error *error);

/* In the snapshot's worktree at `root`, makes the untracked binary files older than all source, so that the build
 * replaces stale outputs. */
void pd_checkout_backdate_binaries(const struct pd_checkout *checkout, const char *root);

#endif
