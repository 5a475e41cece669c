/* Two revisions of the git repository around us, each checked out in a temporary worktree. */
#ifndef PD_WORKTREES_H
#define PD_WORKTREES_H

#include "record/supervisor.h"

/* Zeroed, it holds nothing. The arrays are by side. */
struct pd_worktrees {
    char *git_directory;
    char *prefix; /* our directory within the checkout */
    char *commits[2];
    char *roots[2];       /* NULL until git is asked to make it */
    char *directories[2]; /* the counterpart of our directory */
    bool has_uncommitted_changes;
};

/* `range` is BASE..HEAD, BASE...HEAD for their merge base, or BASE; what is left out is HEAD. */
PD_MUST_CHECK bool pd_worktrees_resolve(struct pd_worktrees *worktrees, struct pd_supervisor *supervisor,
                                        const char *range, struct pd_error *error);

/* Checks a side out at the new path `root`. */
PD_MUST_CHECK bool pd_worktrees_add(struct pd_worktrees *worktrees, struct pd_supervisor *supervisor, size_t side,
                                    const char *root, struct pd_error *error);

/* Whether an absolute path leads into the user's own checkout. */
bool pd_worktrees_is_in_checkout(const struct pd_worktrees *worktrees, const char *path);

/* Removes the worktrees and git's records of them, also after an interruption. */
void pd_worktrees_release(struct pd_worktrees *worktrees);

#endif
