/* The count of requests, iterations or items that a command prints. */
#ifndef PD_WORK_H
#define PD_WORK_H

#include "base/error.h"
#include "base/text.h"

PD_MUST_CHECK bool pd_check_work_pattern(const char *pattern, struct pd_error *error);

/* Searches the file with the standard output, and then the end of the error output. `name` is what messages call the
 * command. */
PD_MUST_CHECK bool pd_read_work(const char *pattern, const char *output_path, struct pd_text error_output,
                                const char *name, double *work, struct pd_error *error);

#endif
