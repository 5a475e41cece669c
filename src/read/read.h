/* Reads a path into profiles: detects the format, runs its reader, and does the checks that all formats need. */
#ifndef PD_READ_H
#define PD_READ_H

#include "read/reading.h"

#define PD_FORMATS_HINT "'profdiff --help' lists the formats"

enum pd_read_outcome { PD_READ_DONE, PD_READ_UNKNOWN_FORMAT, PD_READ_NO_COST, PD_READ_FAILED };

/* `path` is a file, "-", or a directory that pd_is_one_run accepts. On PD_READ_DONE, all runs of the input are added to
 * `runs` and belong to the caller. Some may be empty, but at least one has cost. Any other outcome sets `error`. */
enum pd_read_outcome pd_read(const char *path, const struct pd_read_options *options, pd_profiles *runs,
                             pd_warnings *warnings, struct pd_error *error);

/* The same for a source that is already open, which it frees. */
enum pd_read_outcome pd_read_source(const char *path, struct pd_source *source, const struct pd_read_options *options,
                                    pd_profiles *runs, pd_warnings *warnings, struct pd_error *error);

/* Whether the directory is itself a profile, and not a collection of them. */
bool pd_is_one_run(const char *directory);

#endif
