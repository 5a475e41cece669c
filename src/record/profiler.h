/* What a profiler provides. Each has a file in profilers/ and a row in profiler.c. */
#ifndef PD_PROFILER_H
#define PD_PROFILER_H

#include "base/warnings.h"
#include "record/target.h"

enum pd_unwinding {
    PD_UNWIND_FRAME_POINTERS,
    PD_UNWIND_DWARF,
    /* With perf's default stack size and its own inlined frames, to match older recordings. */
    PD_UNWIND_PERFS_OWN_DWARF,
};

enum { PD_DEFAULT_STACK_BYTES = 16384, PD_MOST_STACK_BYTES = 65528 };

struct pd_profiler_settings {
    const char *choice; /* a profiler's name, a template with {output}, or NULL to pick one */
    unsigned rate_hz;   /* 0 for the profiler's default */
    enum pd_unwinding unwinding;
    bool has_unwinding;   /* `unwinding` was chosen, and is not just the default */
    unsigned stack_bytes; /* copied with each sample, for DWARF; 0 for the default */
    enum pd_clock clock;
    bool has_clock;
    bool ignores_source_maps;
    bool omits_lines; /* the recording's earlier runs have no lines, so new ones get none */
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

    double saved_work; /* the count of work in the recording's last run, or 0 for a new recording */
    void *state;       /* private to the profiler, from `prepare_sides` to `release` */
};

struct pd_profiler {
    const char *name;
    enum pd_language language; /* PD_NATIVE takes any command */
    bool follows_children;     /* it reaches child processes, so --profiler can name it for any command */
    bool never_stands_in;      /* never a fallback when another profiler for its language does not work here */
    enum pd_clock clock;       /* the default */
    bool has_both_clocks;
    unsigned rate_hz;           /* the default, or 0 if it takes no samples */
    bool can_unwind_dwarf;      /* it can unwind with DWARF as well as with frame pointers */
    bool hides_exit_status;     /* the profiler's exit status is not the command's */
    bool adds_lines;            /* profdiff adds source lines to its output, unless `omits_lines` is set */
    const char *plain_variable; /* NAME=VALUE for runs without the profiler, or NULL */

    /* Whether it is the default for this command, whatever its language. May be NULL. */
    bool (*is_made_for)(const struct pd_profiling *profiling);

    /* Like `prepare`, but for all sides at once. It may replace the targets' commands, and leaves no state if it fails.
     * May be NULL. */
    bool (*prepare_sides)(struct pd_profiling *profilings, size_t count, struct pd_error *error);

    /* Checks that the profiler works here, and otherwise fails with what to install or set. It may replace the target's
     * interpreter by an equivalent. May be NULL. */
    bool (*prepare)(const struct pd_profiling *profiling, struct pd_error *error);

    void (*launch)(const struct pd_profiling *profiling, struct pd_launch *launch);

    /* Runs the launched job in place of pd_supervise. May be NULL. */
    bool (*supervise)(const struct pd_profiling *profiling, const struct pd_job *job, struct pd_job_result *result,
                      struct pd_error *error);

    /* Converts the files that the run left in the folder into a format that profdiff reads. May be NULL. */
    bool (*finish)(const struct pd_profiling *profiling, struct pd_error *error);

    /* Reads the count of work, and the time that it took, from the command's standard output, which is saved at `path`.
     * May be NULL. */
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

/* NULL if no profiler has that name, or if `name` is NULL. */
const struct pd_profiler *pd_profiler_named(const char *name);

/* Checks the settings as far as that is possible without the command. */
PD_MUST_CHECK bool pd_profiler_check_settings(const struct pd_profiler_settings *settings, struct pd_error *error);

/* Returns the profiler that the settings name, or else the preferred one that works for all the commands; NULL on
 * failure. It is prepared for each command, and its defaults are filled into their settings. If a preferred profiler
 * could not be used, `passed_over` gets the reason. */
const struct pd_profiler *pd_profiler_choose(struct pd_profiling *profilings, size_t count,
                                             struct pd_error *passed_over, struct pd_error *error);

/* For `prepare`: fails unless the program is on the PATH. */
PD_MUST_CHECK bool pd_require_program(const struct pd_profiling *profiling, const char *program, const char *remedy,
                                      struct pd_error *error);

/* For `launch`, with exact counts: Python's random hashes change them by a few percent from run to run. */
void pd_fix_python_hashes(const struct pd_profiling *profiling, struct pd_launch *launch);

/* For `prepare`: runs a trial command, and returns its output as pd_supervise_for_answer does. Releases `launch`. */
char *pd_try_launch(const struct pd_profiling *profiling, const char *name, struct pd_launch *launch,
                    struct pd_error *error);

#endif
