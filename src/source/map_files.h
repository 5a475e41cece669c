/* The bundles and maps on disk. Each is read and parsed once, however many paths and runs refer to it. */
#ifndef PD_MAP_FILES_H
#define PD_MAP_FILES_H

#include "source/source_map.h"

struct pd_script_file {
    char *path;
    struct pd_script script;
    struct pd_text link; /* its sourceMappingURL, or empty */
};

struct pd_map_file {
    char *path;  /* for an inline map, that of its bundle */
    char *fault; /* why it is not a valid source map, or NULL */
    struct pd_source_map map;
};

/* A zeroed one is empty. */
struct pd_map_files {
    struct pd_table script_index, map_index;
    PD_ARRAY(struct pd_script_file *) scripts;
    PD_ARRAY(struct pd_map_file *) maps;
};

/* NULL unless the path leads to a regular file. Results last until `files` is released. */
struct pd_script_file *pd_script_file(struct pd_map_files *files, const char *path);
struct pd_map_file *pd_map_file(struct pd_map_files *files, const char *path);

/* For a script whose link is a `data:` URL. */
struct pd_map_file *pd_inline_map(struct pd_map_files *files, const struct pd_script_file *script);

void pd_map_files_release(struct pd_map_files *files);

#endif
