/* The source files of one side, from directories or from a commit.
 *
 * Files are found by listing the directories that the user named. A profile's paths only choose among those files, so
 * they cannot make profdiff read anything else. Hidden files and directories are not listed, nor are links that lead
 * outside. */
#ifndef PD_SOURCE_TREE_H
#define PD_SOURCE_TREE_H

#include "source/file.h"
#include "source/map_search.h"

/* Where one side's source is. If it is zeroed, the side has no source. */
struct pd_source_place {
    struct pd_source_directories directories;
    const char *commit; /* if set, it is used instead of the directories */
    bool is_below_here; /* of the commit, only the files below the current directory */
    time_t recorded;    /* when the side's first run was saved, or 0 */
};

struct pd_source_tree {
    struct pd_source_place place;
    PD_ARRAY(struct pd_source_file) files;
    struct pd_table last_of_name; /* by the hash of a name without its directory */
    pd_ids earlier_of_name;       /* by file, or PD_NONE */
};

/* Lists the files whose names are among `names`, which holds the hashes of file names without a directory, and of
 * patterns such as `*.java`. */
PD_MUST_CHECK bool pd_source_tree_list(struct pd_source_tree *tree, const struct pd_table *names,
                                       struct pd_error *error);

/* Reads the files that are wanted. */
PD_MUST_CHECK bool pd_source_tree_read(struct pd_source_tree *tree, struct pd_error *error);

void pd_source_tree_release(struct pd_source_tree *tree);

/* Loops over the files that have the same file name as `path`, with `id` as the index of each. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define PD_EACH_NAMESAKE_FILE(id, tree, path)                                                                          \
    for (pd_id id = pd_table_find(&(tree)->last_of_name, pd_key_of_text(pd_text_basename(path))); id != PD_NONE;       \
         id = (tree)->earlier_of_name.items[id])
// NOLINTEND(bugprone-macro-parentheses)

#endif
