/* The git repository of the current directory, and temporary worktrees of its commits. */
#ifndef PD_GIT_H
#define PD_GIT_H

#include "record/supervisor.h"

/* Zeroed, these two hold nothing. Release them even after a failure. */
struct pd_repository {
    char *git_directory;
    char *prefix; /* the current directory, relative to the checkout's root */
};

struct pd_worktree {
    char *root;
    char *directory; /* the same relative directory within the worktree */
};

PD_MUST_CHECK bool pd_repository_open(struct pd_repository *repository, struct pd_error *error);
void pd_repository_release(struct pd_repository *repository);

/* Whether an absolute path leads into the user's own checkout. */
bool pd_is_in_checkout(const struct pd_repository *repository, const char *path);

/* Checks the commit out at the new path `root`. */
PD_MUST_CHECK bool pd_worktree_add(struct pd_worktree *worktree, const struct pd_repository *repository,
                                   struct pd_supervisor *supervisor, const char *commit, const char *root,
                                   struct pd_error *error);

/* Removes the worktree and git's record of it, also after an interruption. */
void pd_worktree_remove(struct pd_worktree *worktree, const struct pd_repository *repository);

#endif
