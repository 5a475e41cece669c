/* Finds the exact binary that was profiled. A rebuilt one would give plausible but wrong names, so a doubtful candidate
 * is rejected. */
#ifndef PD_BINARY_SEARCH_H
#define PD_BINARY_SEARCH_H

#include "symbols/binary.h"
#include "symbols/module.h"

#define PD_SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* Tries the archive's copy, perf's build-id cache, what the user named, a file beside the profile, and the recorded
 * path. `addresses` are those in this module. Returns the binary with its debug file. If there is none, returns NULL
 * and sets `reason` to a clause such as "was not found". */
struct pd_binary *pd_find_binary(const struct pd_symbol_search *search, const struct pd_module *module,
                                 const pd_address_list *addresses, const char **reason);

/* Looks for the separate debug file of a binary that is still at the path where it ran. */
void pd_attach_debug_file(struct pd_binary *binary);

/* The archive's copy of the file at `path`, unchecked; or NULL. */
struct pd_binary *pd_archived_binary(const struct pd_symbol_search *search, const char *path);

/* Where perf's build-id cache would keep `file` ("elf", "kallsyms") of that build. The caller frees it. */
char *pd_perf_cache_path(const char *build_id, const char *file);

/* Where a file of that name beside the profile would be. The caller frees it. */
char *pd_path_beside_profile(const struct pd_symbol_search *search, struct pd_text name);

#endif
