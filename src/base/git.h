/* Runs git to query the repository that contains the current directory. */
#ifndef PD_BASE_GIT_H
#define PD_BASE_GIT_H

#include "base/buffer.h"

#define PD_GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})

/* Returns git's output without the final newline, which the caller frees. On failure, returns NULL with git's message
 * as the error. */
char *pd_git_answer(const char *const *arguments, struct pd_error *error);

/* The full id of a revision, or of HEAD for empty text, which the caller frees; or NULL. In a shallow clone, the error
 * says how to fetch what is missing. */
char *pd_git_commit(struct pd_text revision, struct pd_error *error);

/* NULL for unrelated commits. The caller frees it. */
char *pd_merge_base(const char *one, const char *other);
bool pd_is_ancestor(const char *ancestor, const char *commit);

/* `range` is BASE..HEAD, BASE...HEAD (which starts from their merge base), or just BASE. An omitted revision means
 * HEAD. The caller frees the commits, even after a failure. */
PD_MUST_CHECK bool pd_git_range(const char *range, char *commits[2], struct pd_error *error);

/* Whether the text has the form of a full commit id. */
bool pd_is_whole_commit_id(struct pd_text text);

/* Returns the indices in `commits` of the full ids that git knows, the oldest commit first. Entries may be NULL. If an
 * id is repeated, its last index is used. Without git or a repository, the result is empty. The caller releases it. */
pd_ids pd_git_order(const char *const *commits, size_t count);

#endif
