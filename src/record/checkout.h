/* What the user's checkout holds beyond its commit. Recordings and the default store are no part of that. Nothing here
 * changes the user's files, index or refs. */
#ifndef PD_CHECKOUT_H
#define PD_CHECKOUT_H

#include "base/string_list.h"

/* Zeroed, it stands for no checkout. Paths are from the root. */
struct pd_checkout {
    char *root;
    char *commit;
    bool has_edits;              /* in files that git tracks */
    bool has_new_text;           /* a file that git neither tracks nor ignores, and that may be source */
    pd_string_list new_binaries; /* the other such files, which are mostly what a build left */
    pd_string_list own_outputs;  /* what was left out of all these */
};

/* Around the current directory. There is none without git, or before the first commit. */
struct pd_checkout pd_checkout_read(void);
void pd_checkout_release(struct pd_checkout *checkout);

/* The id of a commit of the working tree, which no ref leads to; or NULL. The caller frees it. The same files give the
 * same id, and an unchanged tree gives the checkout's own. `scratch` is a directory for a temporary index. */
char *pd_checkout_snapshot(const struct pd_checkout *checkout, const char *scratch, struct pd_error *error);

/* In a copy of the snapshot at `root`, makes the new binary files older than all source, so that a build replaces those
 * that are left from an earlier one. */
void pd_checkout_backdate_binaries(const struct pd_checkout *checkout, const char *root);

#endif
