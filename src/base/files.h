/* Files and directories. */
#ifndef PD_FILES_H
#define PD_FILES_H

#include <stdio.h>

#include "base/error.h"
#include "base/string_list.h"

/* The names in a directory, in order. */
pd_string_list pd_list_directory(const char *directory);

/* A path among the temporary files, for mkstemp or mkdtemp. The caller frees it. */
char *pd_temporary_pattern(void);

/* Closes the file once its bytes are on the disk. It leaves the cause of a failure in errno. */
PD_MUST_CHECK bool pd_close_durably(FILE *out);

#endif
