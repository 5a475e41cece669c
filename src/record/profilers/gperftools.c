/* The CPU profiler of gperftools, preloaded into a dynamically linked program. */
#include <unistd.h>

#include "record/profiler.h"

static void add_variables(const struct pd_profiling *profiling, pd_string_list *environment) {
    const char *preloaded = pd_target_variable(profiling->target, "LD_PRELOAD");
    PD_PUSH(*environment, pd_format("LD_PRELOAD=libprofiler.so.0 %s", preloaded ? preloaded : ""));
    PD_PUSH(*environment, pd_format("CPUPROFILE=%s", profiling->output));
}

/* The loader only warns of a library that it cannot find, so the proof is a profile. */
static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    struct pd_launch trial = {0};
    add_variables(profiling, &trial.environment);
    pd_string_list_add(&trial.words, "true");
    unlink(profiling->output);
    free(pd_try_launch(profiling, "a trial of gperftools", &trial, error));
    return access(profiling->output, F_OK) == 0 ||
           pd_fail(error, "libprofiler.so.0 is not installed; install libgoogle-perftools4 (Debian) or gperftools");
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    add_variables(profiling, &launch->environment);
    PD_PUSH(launch->environment, pd_format("CPUPROFILE_FREQUENCY=%u", profiling->settings.rate_hz));
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

const struct pd_profiler pd_profiler_gperftools = {
    .name = "gperftools",
    .clock = PD_CLOCK_CPU,
    .rate_hz = 250, /* its timer is no finer than the kernel's tick, which is commonly this */
    .prepare = prepare,
    .launch = launch,
};
