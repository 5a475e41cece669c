/* Finds the candidates for a script's source map on disk. Nothing is downloaded. */
#ifndef PD_MAP_SEARCH_H
#define PD_MAP_SEARCH_H

#include "base/string_list.h"
#include "source/map_files.h"

/* Directories that the user named. All of it is borrowed. */
struct pd_source_directories {
    const char *const *paths;
    size_t count;
    size_t own_count; /* the first this many were given for this side only */
};

struct pd_map_candidate {
    struct pd_map_file *map;
    struct pd_script_file *script; /* the bundle that was found with the map, or NULL */
    struct pd_text link;           /* the script's URL of the map; empty if they are in the same directory */
    bool may_be_original;          /* the script's path resembles one of the map's sources more than the bundle */
};

typedef PD_ARRAY(struct pd_map_candidate) pd_map_candidates;

/* A zeroed one is ready for use. */
struct pd_map_search {
    struct pd_map_files files;
    struct pd_table walked;              /* by directory: its index in `maps_below` */
    PD_ARRAY(pd_string_list) maps_below; /* paths, in order */
};

/* Returns the candidates, the likeliest first: under this side's own directories, beside the profile, under the other
 * directories, and at the script's own path. `profile_directory` may be NULL. The caller releases the array. */
pd_map_candidates pd_find_maps(struct pd_map_search *search, struct pd_text url,
                               struct pd_source_directories directories, const char *profile_directory);

/* The file at the path that the profile gives, or NULL. */
struct pd_script_file *pd_find_script(struct pd_map_search *search, struct pd_text url);

void pd_map_search_release(struct pd_map_search *search);

/* Whether the file is a script or a source map, which may lie among profiles. */
bool pd_is_script_or_map(const char *path);

#endif
