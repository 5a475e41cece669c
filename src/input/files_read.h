/* Records the files that this process has read, so that no output overwrites an input. Any thread may call these
 * functions. */
#ifndef PD_FILES_READ_H
#define PD_FILES_READ_H

#include <sys/stat.h>

/* `path` is "-" for standard input. */
void pd_files_read_add(const char *path);

/* Undoes one pd_files_read_add, for a file that turned out not to be an input. */
void pd_files_read_remove(const char *path);

/* The path by which this file was read, which the caller frees; or NULL. */
char *pd_files_read_find(const struct stat *file);

#endif
