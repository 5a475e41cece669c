/* Records one command, or two in turns. Each run is the command once without the profiler and once under it. */
#ifndef PD_RECORDER_H
#define PD_RECORDER_H

#include "record/harvest.h"

struct pd_record_plan {
    struct pd_profiler_settings settings;
    unsigned runs; /* of each command, as are the warm-ups */
    unsigned warmups;
    double timeout_ns; /* for each execution of a command; 0 for none */
    bool ignores_failure;
};

/* The caller fills in the first four. */
struct pd_subject {
    const char *name; /* as messages call it: "the base command" */
    struct pd_target target;
    struct pd_store store;
    const char *revision; /* or NULL */

    struct pd_harvest harvest;
    size_t attempted_runs;
    size_t added_runs;  /* the last so many of the store */
    size_t failed_runs; /* added although the command failed */
    double spent_ns;    /* on the attempted runs */
};

struct pd_recorder {
    struct pd_record_plan plan;
    struct pd_supervisor supervisor;
    char *scratch; /* a temporary directory */
    size_t subject_count;
    struct pd_subject subjects[2];

    const struct pd_profiler *profiler;
    struct pd_profiling profilings[2];
    char *folder;
    char *output;
    struct pd_error passed_over; /* why a better profiler was not used; may be empty */

    char activity[128];  /* what is going on, for a progress line */
    double run_start_ns; /* of the current run, or 0 */
};

/* The recorder must not move afterwards. Release it even after a failure. */
PD_MUST_CHECK bool pd_recorder_init(struct pd_recorder *recorder, const struct pd_record_plan *plan,
                                    size_t subject_count, struct pd_error *error);

/* If a signal stopped the recorder, it ends the program here. */
void pd_recorder_release(struct pd_recorder *recorder);

/* Chooses the profiler, and makes sure that the stores take its runs. */
PD_MUST_CHECK bool pd_recorder_prepare(struct pd_recorder *recorder, struct pd_error *error);

/* After a failure, the stores hold the runs that were finished. */
PD_MUST_CHECK bool pd_recorder_record(struct pd_recorder *recorder, struct pd_error *error);

/* Unknown until a run is finished. */
double pd_recorder_time_left_ns(const struct pd_recorder *recorder);

#endif
