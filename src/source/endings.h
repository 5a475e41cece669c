/* Matches a profile's paths to the files of a source tree. The profile may come from another machine, so a path matches
 * the file with which it shares the most trailing components (its ending). A wrong file is worse than none, so an
 * ambiguous path is left unmatched. */
#ifndef PD_SOURCE_ENDINGS_H
#define PD_SOURCE_ENDINGS_H

#include "source/tree.h"

/* A path of a profile. */
struct pd_named_file {
    char *path;         /* as pd_url_path gives it */
    bool has_own_code;  /* some function in it is the user's own code */
    uint32_t last_line; /* the highest line that the profile mentions */
    pd_id file;         /* the result: one of the tree's, or PD_NONE */
};

typedef PD_ARRAY(struct pd_named_file) pd_named_files;

void pd_match_endings(const struct pd_source_tree *tree, pd_named_files *named);

/* Whether a user is not expected to have its source: it belongs to the platform or to an installed package, or is no
 * file at all, like Python's `<string>`. */
bool pd_is_foreign_file(const struct pd_named_file *named);

#endif
