/* The directory that holds a bisection's runs, from which a later one can go on:
 *
 *     settings                  what was run, and how it was built and recorded
 *     COMMIT/with-OTHER/        a recording of COMMIT, whose runs took turns with those of OTHER
 *     COMMIT/skipped            why COMMIT cannot be measured
 */
#ifndef PD_BISECT_DIRECTORY_H
#define PD_BISECT_DIRECTORY_H

#include "output/bisection.h"

/* Zeroed, it is closed. */
struct pd_bisect_directory {
    char *path;
    pd_string_list made_directories;
    bool is_ours;
};

/* Takes a new or empty directory, or one with the same `settings`. Close it even after a failure. */
PD_MUST_CHECK bool pd_bisect_directory_open(struct pd_bisect_directory *directory, const char *path,
                                            const char *settings, struct pd_error *error);

/* Leaves nothing behind if no run was added. */
void pd_bisect_directory_close(struct pd_bisect_directory *directory);

bool pd_bisect_directory_has_runs(const struct pd_bisect_directory *directory);

/* With `takes_any`, any recording of the commit will do, if there is one. The caller frees the path. */
char *pd_recording_of_commit(const struct pd_bisect_directory *directory, const char *commit, const char *other,
                             bool takes_any);

/* NULL if it is not skipped. The caller frees it. */
char *pd_read_skip_reason(const struct pd_bisect_directory *directory, const char *commit);
PD_MUST_CHECK bool pd_save_skip_reason(const struct pd_bisect_directory *directory, const char *commit,
                                       const char *reason, struct pd_error *error);

#endif
