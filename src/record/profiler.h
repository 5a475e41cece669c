/* What a profiler provides. Each has a file in profilers/ and a row in profiler.c. */
#ifndef PD_PROFILER_H
#define PD_PROFILER_H

#include "base/warnings.h"
#include "record/target.h"

enum pd_unwinding {
    PD_UNWIND_FRAME_POINTERS,
    PD_UNWIND_DWARF,
    PD_UNWIND_PERFS_OWN_DWARF, /* with perf's stack size and inlined frames, for adding to recordings that have those */
};

enum { PD_DEFAULT_STACK_BYTES = 16384, PD_MOST_STACK_BYTES = 65528 };

struct pd_profiler_settings {
    const char *choice; /* a profiler's name, a template with {output}, or NULL to pick one */
    unsigned rate_hz;   /* 0 for the profiler's own */
    enum pd_unwinding unwinding;
    bool has_unwinding;   /* it was asked for, and is not a default */
    unsigned stack_bytes; /* copied with each sample, for DWARF; 0 for the default */
    enum pd_clock clock;
    bool has_clock;
    bool ignores_source_maps;
    bool omits_lines; /* like the runs that it adds to */
    bool has_work_pattern;
};

/* One command under one profiler. */
struct pd_profiling {
    struct pd_supervisor *supervisor;
    struct pd_target *target;
    struct pd_profiler_settings settings;
    const char *scratch;   /* a temporary directory, in which binaries are looked for too */
    const char *folder;    /* empty before each run; the files in it afterwards are the run's profiles */
    const char *output;    /* a path in it, which the command also finds in $PROFDIFF_OUTPUT */
    double timeout_ns;     /* for any execution of the command; 0 for none */
    pd_warnings *warnings; /* about the way of recording, shown after the last run */

    double saved_work; /* of the last run that is added to, or 0 */
    void *state;       /* the profiler's own, from `prepare_sides` to `release` */
};

struct pd_profiler {
    const char *name;
    enum pd_language language; /* PD_NATIVE takes any command */
    bool follows_children;     /* so it takes any command too, if it is named */
    bool never_stands_in;      /* for another of its language that does not work here */
    enum pd_clock clock;       /* the default */
    bool has_both_clocks;
    unsigned rate_hz;           /* the default, or 0 if it takes no samples */
    bool can_unwind_dwarf;      /* as well as follow frame pointers */
    bool hides_exit_status;     /* its own says nothing of the command's */
    bool adds_lines;            /* to what the profiler itself gives, unless the settings omit them */
    const char *plain_variable; /* NAME=VALUE for runs without the profiler, or NULL */

    /* Whether it is the default for this command, whatever its language. May be NULL. */
    bool (*is_made_for)(const struct pd_profiling *profiling);

    /* In place of `prepare`, for all sides at once. It may replace the targets' commands, and leaves no state if it
     * fails. May be NULL. */
    bool (*prepare_sides)(struct pd_profiling *profilings, size_t count, struct pd_error *error);

    /* Fails with what to install or set. It may replace the target's interpreter by an equivalent. May be NULL. */
    bool (*prepare)(const struct pd_profiling *profiling, struct pd_error *error);

    void (*launch)(const struct pd_profiling *profiling, struct pd_launch *launch);

    /* Runs the launched job in place of pd_supervise. May be NULL. */
    bool (*supervise)(const struct pd_profiling *profiling, const struct pd_job *job, struct pd_job_result *result,
                      struct pd_error *error);

    /* Replaces what the run left in the folder by profiles that we read. May be NULL. */
    bool (*finish)(const struct pd_profiling *profiling, struct pd_error *error);

    /* Takes the work, and the time that it took, from the file of an execution's standard output. May be NULL. */
    bool (*read_report)(const struct pd_profiling *profiling, const char *path, bool is_plain,
                        struct pd_job_result *result, struct pd_error *error);

    void (*release)(void *state); /* may be NULL */
};

extern const struct pd_profiler pd_profiler_perf, pd_profiler_callgrind, pd_profiler_gperftools, pd_profiler_py_spy,
    pd_profiler_cprofile, pd_profiler_yappi, pd_profiler_node, pd_profiler_xdebug, pd_profiler_heaptrack,
    pd_profiler_go, pd_profiler_jfr, pd_profiler_template;

/* Whether the choice, which may be NULL, is a command line and not a name. */
bool pd_is_template(const char *choice);

/* NULL past the last. */
const char *pd_profiler_name_at(size_t index);

/* NULL for any other name, which may be NULL too. */
const struct pd_profiler *pd_profiler_named(const char *name);

/* Finds faults in the settings that need no command to show. */
PD_MUST_CHECK bool pd_profiler_check_settings(const struct pd_profiler_settings *settings, struct pd_error *error);

/* The profiler that the settings name, or else the best that works for all the commands, prepared for each and with
 * their defaults filled in; or NULL. `passed_over` gets the reason why a better one could not be used, if there was
 * one.
 */
const struct pd_profiler *pd_profiler_choose(struct pd_profiling *profilings, size_t count,
                                             struct pd_error *passed_over, struct pd_error *error);

/* For `prepare`: fails unless the program is on the PATH. */
PD_MUST_CHECK bool pd_require_program(const struct pd_profiling *profiling, const char *program, const char *remedy,
                                      struct pd_error *error);

/* For `launch`, with exact counts: Python's random hashes change them by a few percent from run to run. */
void pd_fix_python_hashes(const struct pd_profiling *profiling, struct pd_launch *launch);

/* For `prepare`: runs a trial, releasing `launch`, and gives its output as pd_supervise_for_answer does. */
char *pd_try_launch(const struct pd_profiling *profiling, const char *name, struct pd_launch *launch,
                    struct pd_error *error);

#endif
