/* Which file of a tree a profile's path stands for. The profile may come from another machine, so the two are matched
 * by the longest ending that they share. A wrong file is worse than none, so a doubtful path gets none. */
#ifndef PD_SOURCE_ENDINGS_H
#define PD_SOURCE_ENDINGS_H

#include "source/tree.h"

/* A path of a profile. */
struct pd_named_file {
    char *path;         /* as pd_url_path gives it */
    bool has_own_code;  /* not only the platform's */
    uint32_t last_line; /* that the profile mentions */
    pd_id file;         /* the result: one of the tree's, or PD_NONE */
};

typedef PD_ARRAY(struct pd_named_file) pd_named_files;

void pd_match_endings(const struct pd_source_tree *tree, pd_named_files *named);

/* Whether it belongs to the platform or to an installed package, whose source a user is not expected to have. */
bool pd_is_foreign_file(const struct pd_named_file *named);

#endif
