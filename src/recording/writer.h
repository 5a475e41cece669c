/* A recording that is being added to. A run exists once the manifest lists it, and the manifest is replaced in one
 * step, so the directory is valid at every moment. No other file is ever replaced. */
#ifndef PD_RECORDING_WRITER_H
#define PD_RECORDING_WRITER_H

#include <stdio.h>

#include "recording/manifest.h"

/* Zeroed, it is closed. */
struct pd_recording {
    char *directory;
    struct pd_manifest manifest;
    pd_string_list made_directories;
    int lock_fd;
};

/* Makes the directory and its parents, and lists in `made` those that did not exist, outermost first. */
PD_MUST_CHECK bool pd_make_directories(const char *path, pd_string_list *made, struct pd_error *error);

/* Accepts a new or empty directory, or an existing recording. Close the recording even after a failure. */
PD_MUST_CHECK bool pd_recording_open(struct pd_recording *recording, const char *directory, struct pd_error *error);

/* Removes the directories that it made, if no run was added. */
void pd_recording_close(struct pd_recording *recording);

/* Sets the traits of the runs to be added. Fails if the existing runs have different ones. */
PD_MUST_CHECK bool pd_recording_expect(struct pd_recording *recording, const char *const traits[PD_TRAIT_COUNT],
                                       struct pd_error *error);

/* Sets the --work-pattern; NULL keeps the recording's own. Fails if the recording has a different one. */
PD_MUST_CHECK bool pd_recording_count_work(struct pd_recording *recording, const char *pattern, struct pd_error *error);

/* Opens a new file for one of the run's profiles, and lists it in the run; else NULL. */
FILE *pd_recording_open_profile(const struct pd_recording *recording, struct pd_recorded_run *run,
                                const char *extension, struct pd_error *error);
PD_MUST_CHECK bool pd_recording_close_profile(const struct pd_recording *recording, const struct pd_recorded_run *run,
                                              FILE *file, struct pd_error *error);

/* Adds the run to the manifest, and saves that. On success, the recording owns the run's memory. */
PD_MUST_CHECK bool pd_recording_commit(struct pd_recording *recording, struct pd_recorded_run *run,
                                       struct pd_error *error);

/* Removes the run's files, and leaves it listing none. */
void pd_recording_remove_profiles(const struct pd_recording *recording, struct pd_recorded_run *run);

/* Removes the run's files, and releases it. */
void pd_recording_abandon(const struct pd_recording *recording, struct pd_recorded_run *run);

#endif
