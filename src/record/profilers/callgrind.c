/* Valgrind's callgrind: exact counts of instructions, in a file for each process. */
#include "record/profiler.h"

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    return pd_require_program(profiling, "valgrind", "install the package valgrind, which has callgrind", error);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    /* A forked child inherits the counts so far, and would report them again were they not dumped first. */
    PD_ADD_STRINGS(&launch->words, "valgrind", "--tool=callgrind", "--quiet", "--vgdb=no", "--trace-children=yes",
                   "--dump-before=fork", "--callgrind-out-file=%q{PROFDIFF_OUTPUT}.%p", "--");
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
    /* Python's random hashes change its counts by a few percent from run to run. */
    if (!pd_target_variable(profiling->target, "PYTHONHASHSEED")) {
        pd_string_list_add(&launch->environment, "PYTHONHASHSEED=0");
    }
}

const struct pd_profiler pd_profiler_callgrind = {
    .name = "callgrind",
    .clock = PD_CLOCK_NONE,
    .prepare = prepare,
    .launch = launch,
};
