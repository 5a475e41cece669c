/* The JSON file that makes a directory a recording. docs/recording.md gives its format. */
#ifndef PD_MANIFEST_H
#define PD_MANIFEST_H

#include <stdio.h>

#include "base/string_list.h"

#define PD_MANIFEST_NAME "profdiff.json"
#define PD_MANIFEST_VERSION 1

/* What all runs of a recording have in common. */
enum pd_trait {
    PD_TRAIT_COMMAND,
    PD_TRAIT_REVISION,
    PD_TRAIT_PROFILER,
    PD_TRAIT_SETTINGS,
    PD_TRAIT_HOST,
    PD_TRAIT_PROGRAM_HASH,
    PD_TRAIT_COUNT
};

/* The time to which costs are calibrated. */
enum pd_clock { PD_CLOCK_CPU, PD_CLOCK_WALL, PD_CLOCK_NONE };

/* The names that the JSON file uses for them. */
extern const char *const pd_trait_keys[PD_TRAIT_COUNT];
extern const char *const pd_clock_names[PD_CLOCK_NONE + 1];

struct pd_times {
    double wall_ns;
    double cpu_ns; /* user and system, of all processes */
    double work;   /* the count that the command printed, or 0 */
};

/* Dividing by less could overflow a cost. */
#define PD_LEAST_WORK 1e-6

struct pd_recorded_run {
    pd_string_list profiles;       /* names of files in the directory; at least one */
    pd_string_list mapped_scripts; /* the URLs of the scripts whose source maps have already been applied */
    char *started;
    char *commit;  /* of the checkout in which it ran, or NULL */
    bool is_clean; /* whether that checkout had no edits */
    int exit_status;
    struct pd_times plain; /* without the profiler */
    struct pd_times profiled;
    double blocked_ns; /* how long no thread was runnable in the plain execution; NaN if it was not measured */
};

struct pd_manifest {
    char *traits[PD_TRAIT_COUNT]; /* NULL where unknown */
    char *other_command;          /* the command that was recorded in turns with this one, or NULL */
    char *work_pattern;           /* or NULL */
    bool has_added_lines; /* profdiff added source lines to perf's text; false in recordings from earlier releases */
    enum pd_clock calibration;
    PD_ARRAY(struct pd_recorded_run) runs;
};

bool pd_is_recording(const char *directory);

/* Release the manifest even after a failure. */
PD_MUST_CHECK bool pd_manifest_read(struct pd_manifest *manifest, const char *directory, struct pd_error *error);
void pd_manifest_write(FILE *out, const struct pd_manifest *manifest);
void pd_manifest_release(struct pd_manifest *manifest);
void pd_recorded_run_release(struct pd_recorded_run *run);

/* The settings as text, for comparing two recordings: the texts differ if the stacks were recorded differently. The
 * caller frees it. */
char *pd_recorded_settings(const struct pd_manifest *manifest);

/* The run's time without the profiler, to which its costs are scaled; 0 if they are not to be scaled. */
double pd_recorded_length_ns(const struct pd_manifest *manifest, const struct pd_recorded_run *run);

#endif
