/* The source of the files that one or two profiles name, and the diffs between the sides' files. */
#ifndef PD_SOURCES_H
#define PD_SOURCES_H

#include "model/profile.h"
#include "source/diff.h"
#include "source/endings.h"

struct pd_side_sources {
    struct pd_source_tree tree;
    pd_named_files named;
    struct pd_table named_index; /* by path, as the profile spells it */
    bool has_any;
};

struct pd_sources {
    size_t side_count;
    struct pd_side_sources sides[2];
    struct pd_table diff_index;
    PD_ARRAY(struct pd_source_diff *) diffs;
    char *diff_fault; /* why a diff could not be made, or NULL */
};

/* `sources` starts zeroed. Release it even after a failure. */
PD_MUST_CHECK bool pd_sources_find(struct pd_sources *sources, const struct pd_profile *const *profiles,
                                   const struct pd_source_place *places, size_t side_count, struct pd_error *error);
void pd_sources_release(struct pd_sources *sources);

/* NULL unless the side's profile has lines in a file of that path. */
const struct pd_named_file *pd_named_file(const struct pd_sources *sources, size_t side, struct pd_text path);

/* The source of a profile's path, or NULL. `sources` may be NULL. */
struct pd_source_file *pd_source_of(const struct pd_sources *sources, size_t side, struct pd_text path);

/* The other side's file of the same path, or NULL. */
struct pd_source_file *pd_file_of_same_path(const struct pd_sources *sources, size_t side,
                                            const struct pd_source_file *file);

/* The diff of two files, either of which may be NULL. It is cached. Returns NULL if git cannot be run. */
const struct pd_source_diff *pd_diff_of(struct pd_sources *sources, const struct pd_source_file *const files[2]);

#endif
