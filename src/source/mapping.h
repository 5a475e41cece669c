/* Applies source maps to JavaScript profiles, to restore the original names, files and lines. Not thread-safe. */
#ifndef PD_MAPPING_H
#define PD_MAPPING_H

#include "base/warnings.h"
#include "model/profile.h"
#include "source/map_search.h"

/* The state that all runs of a study share: the files that were read, and whether each script was mapped. */
struct pd_mapping;

__attribute__((returns_nonnull)) struct pd_mapping *pd_mapping_new(void);
void pd_mapping_free(struct pd_mapping *mapping);

/* Where a run comes from. */
struct pd_run_origin {
    size_t side;      /* 0 or 1 */
    const char *path; /* of its file, or NULL */
    struct pd_source_directories directories;
};

/* Returns a new, mapped profile; or NULL if no map applies. */
struct pd_profile *pd_map_profile(struct pd_mapping *mapping, const struct pd_profile *profile,
                                  struct pd_run_origin origin);

/* Notes a script that was already mapped when the run was recorded. */
void pd_mapping_add_recorded(struct pd_mapping *mapping, const char *url, struct pd_run_origin origin);

/* Adds the URLs of the scripts that were mapped. */
void pd_mapping_list_scripts(const struct pd_mapping *mapping, pd_string_list *urls);

/* Returns true if a script was mapped in some runs but had a stale or broken map in others, so that its functions would
 * not match across runs. Such a script is no longer mapped in any run, and the caller must read all runs again. */
bool pd_mapping_retract(struct pd_mapping *mapping);

/* Adds the warnings about all runs, one for each script. */
void pd_mapping_warn(const struct pd_mapping *mapping, pd_warnings *warnings);

#endif
