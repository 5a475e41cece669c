/* File helpers for the recorder. */
#ifndef PD_RECORD_FILES_H
#define PD_RECORD_FILES_H

#include "base/files.h"

/* A new private directory under $TMPDIR, as an absolute path that the caller frees; else NULL. */
char *pd_scratch_new(struct pd_error *error);

/* Follows no links. NULL is harmless. */
void pd_remove_tree(const char *path);

#define PD_OFFERED_CODE_NAME "profdiff"

/* Puts `code` in a file in memory, and returns a path from which children can run or load it while we are alive; else
 * NULL. The caller frees the path. Unlike a path under $TMPDIR, it has no spaces, and is never on a noexec mount. */
char *pd_offer_code(struct pd_text code, struct pd_error *error);

bool pd_disk_is_full(const char *path);

/* It leaves the cause of a failure in errno. A failed write shows when `out` is closed. */
PD_MUST_CHECK bool pd_copy_file(const char *path, FILE *out, bool as_gzip);

/* Reads a whole file, also one in /proc that reports no size. The text points into `into`, and is empty if the file is
 * unreadable. */
struct pd_text pd_read_small_file(const char *path, pd_buffer *into);

/* XXH3 of the content in hex, which the caller frees; NULL if it is unreadable. */
char *pd_hash_file(const char *path);

#endif
