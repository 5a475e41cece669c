/* What a bisection asks git. Commits are full ids. The caller releases the lists, even after a failure. */
#ifndef PD_BISECT_COMMITS_H
#define PD_BISECT_COMMITS_H

#include "output/bisection.h"

/* The commits of `good..bad`, newest first. */
PD_MUST_CHECK bool pd_list_range(const char *good, const char *bad, pd_string_list *commits, struct pd_error *error);

/* The commits of that range that descend from `good`. The first is `bad`. */
PD_MUST_CHECK bool pd_list_ancestry_path(const char *good, const char *bad, pd_string_list *commits,
                                         struct pd_error *error);

/* The same commits, starting with the one that halves the range most evenly. */
PD_MUST_CHECK bool pd_list_midpoints(const char *good, const char *bad, pd_string_list *commits,
                                     struct pd_error *error);

/* The tips of the branches that merge commits on the ancestry path bring into the range. */
PD_MUST_CHECK bool pd_list_merged_tips(const char *good, const char *bad, pd_string_list *tips, struct pd_error *error);

/* The files that the commit changes, compared with its first parent. */
PD_MUST_CHECK bool pd_list_changed_files(const char *commit, pd_string_list *files, struct pd_error *error);

/* Appends to `commits`, in the order of `ids`. */
PD_MUST_CHECK bool pd_describe_commits(const pd_string_list *ids, pd_commits *commits, struct pd_error *error);
void pd_commits_release(pd_commits *commits);

bool pd_is_listed(const pd_string_list *list, const char *text);

#endif
