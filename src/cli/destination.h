/* Where a result goes: standard output, or a file that is replaced only once all of it is written. */
#ifndef PD_DESTINATION_H
#define PD_DESTINATION_H

#include <stdio.h>

#include "cli/option.h"

extern const struct pd_option pd_destination_options[];

struct pd_destination {
    FILE *out;
    const char *name;
    char *final_path; /* NULL unless `out` is a temporary file */
};

/* Checks that the path can be written, without touching it, so that a typo is found before any long work. */
PD_MUST_CHECK bool pd_destination_check(const char *path, struct pd_error *error);

/* `path` is NULL or "-" for standard output. It refuses a file that has been read, so open it after all reading. Only
 * one destination is open at a time. */
PD_MUST_CHECK bool pd_destination_open(struct pd_destination *destination, const char *path, struct pd_error *error);

/* Fails if any write did, and then leaves the old file alone. */
PD_MUST_CHECK bool pd_destination_close(struct pd_destination *destination, struct pd_error *error);

/* Closes it after some other failure, and leaves the old file alone. */
void pd_destination_abandon(struct pd_destination *destination);

#endif
