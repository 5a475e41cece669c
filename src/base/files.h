/* Files and directories. */
#ifndef PD_FILES_H
#define PD_FILES_H

#include <stdio.h>

#include "base/error.h"
#include "base/string_list.h"

/* The names in a directory, in order. */
pd_string_list pd_list_directory(const char *directory);

/* A template for mkstemp or mkdtemp in the temporary directory. The caller frees it. */
char *pd_temporary_pattern(void);

/* Syncs the file to the disk, and closes it. On failure, errno has the cause. */
PD_MUST_CHECK bool pd_close_durably(FILE *out);

#endif
