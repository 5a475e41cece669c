/* The directory that holds a bisection's runs, from which a later bisection can resume:
 *
 *     settings                  what was run, and how it was built and recorded
 *     COMMIT/with-OTHER/        a recording of COMMIT, whose runs took turns with those of OTHER
 *     COMMIT/skipped            why COMMIT cannot be measured */
#ifndef PD_BISECT_DIRECTORY_H
#define PD_BISECT_DIRECTORY_H

#include "output/bisection.h"

/* Zeroed, it is closed. */
struct pd_bisect_directory {
    char *path;
    pd_string_list made_directories;
    bool is_ours;
};

/* Accepts a new or empty directory, or one whose runs have the same `settings`. Close it even after a failure. */
PD_MUST_CHECK bool pd_bisect_directory_open(struct pd_bisect_directory *directory, const char *path,
                                            const char *settings, struct pd_error *error);

/* Leaves nothing behind if no run was added. */
void pd_bisect_directory_close(struct pd_bisect_directory *directory);

bool pd_bisect_directory_has_runs(const struct pd_bisect_directory *directory);

/* The path for the recording of `commit` made in turns with `other`. If that does not exist and `takes_any` is set,
 * another recording of `commit` is used if there is one. The caller frees the path. */
char *pd_recording_of_commit(const struct pd_bisect_directory *directory, const char *commit, const char *other,
                             bool takes_any);

/* NULL if the commit was not skipped. The caller frees the text. */
char *pd_read_skip_reason(const struct pd_bisect_directory *directory, const char *commit);
PD_MUST_CHECK bool pd_save_skip_reason(const struct pd_bisect_directory *directory, const char *commit,
                                       const char *reason, struct pd_error *error);

#endif
