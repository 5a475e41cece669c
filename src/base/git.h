/* Short questions to git, about the repository around the current directory. */
#ifndef PD_BASE_GIT_H
#define PD_BASE_GIT_H

#include "base/buffer.h"

#define PD_GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})

/* What it prints, without the final line end, which the caller frees; or NULL, with git's own words as the error. */
char *pd_git_answer(const char *const *arguments, struct pd_error *error);

/* The full id of a revision, or of HEAD for empty text, which the caller frees; or NULL. In a shallow clone, the error
 * says how to fetch what is missing. */
char *pd_git_commit(struct pd_text revision, struct pd_error *error);

/* NULL for unrelated commits. The caller frees it. */
char *pd_merge_base(const char *one, const char *other);
bool pd_is_ancestor(const char *ancestor, const char *commit);

/* `range` is BASE..HEAD, BASE...HEAD for their merge base, or BASE; what is left out is HEAD. The caller frees the
 * commits, even after a failure. */
PD_MUST_CHECK bool pd_git_range(const char *range, char *commits[2], struct pd_error *error);

/* Whether git would print this as a whole commit's id. */
bool pd_is_whole_commit_id(struct pd_text text);

/* The places of those whole ids that git knows, from the oldest commit on. Any of them may be NULL, and of equal ones
 * the last counts. Without git or a repository there are none. The caller releases them. */
pd_ids pd_git_order(const char *const *commits, size_t count);

#endif
