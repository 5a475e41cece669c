/* The CPU profiler of gperftools, preloaded into a dynamically linked program. gperftools_preload.c starts and stops
 * it. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/files.h"
#include "record/profiler.h"

extern unsigned char pd_gperftools_preload[];
extern unsigned int pd_gperftools_preload_len;

static char *preload_path;

static void add_variables(const struct pd_profiling *profiling, pd_string_list *environment) {
    const char *preloaded = pd_target_variable(profiling->target, "LD_PRELOAD");
    PD_PUSH(*environment, pd_format("LD_PRELOAD=%s libprofiler.so.0 %s", preload_path, preloaded ? preloaded : ""));
    PD_PUSH(*environment, pd_format("CPUPROFILE_FREQUENCY=%u", profiling->settings.rate_hz));
    /* These are unset: the user's values would change the clock, or start another profile. */
    PD_ADD_STRINGS(environment, "CPUPROFILE", "CPUPROFILESIGNAL", "CPUPROFILE_REALTIME", "CPUPROFILE_PER_THREAD_TIMERS",
                   "CPUPROFILE_TIMER_SIGNAL", "TCMALLOC_STACKTRACE_METHOD");
}

/* Counts the finished or the unfinished profiles. A profile's file is empty until profiling stops. */
static size_t count_profiles(const char *folder, bool finished) {
    pd_string_list names = pd_list_directory(folder);
    size_t count = 0;
    PD_EACH (name, names) {
        char *path = pd_path_in(folder, *name);
        struct stat status;
        count += stat(path, &status) == 0 && (status.st_size > 0) == finished;
        free(path);
    }
    pd_string_list_release(&names);
    return count;
}

/* Some samples fall in our preload library, which the kernel names `memfd:...`. A link of that name lets the reader
 * find its symbols. */
static bool offer_preload(const struct pd_profiling *profiling, struct pd_error *error) {
    struct pd_text library = {(const char *)pd_gperftools_preload, pd_gperftools_preload_len};
    preload_path = preload_path ? preload_path : pd_offer_code(library, error);
    char *link = pd_path_in(profiling->scratch, "memfd:" PD_OFFERED_CODE_NAME);
    bool done = preload_path && (symlink(preload_path, link) == 0 || errno == EEXIST ||
                                 pd_fail(error, "cannot write to %s: %s", link, strerror(errno)));
    free(link);
    return done;
}

/* The loader only warns if it cannot preload a library, so the check is whether a trial writes a profile. */
static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    if (!offer_preload(profiling, error)) {
        return false;
    }
    struct pd_launch trial = {0};
    add_variables(profiling, &trial.environment);
    PD_PUSH(trial.environment, pd_format("PROFDIFF_OUTPUT=%s", profiling->output));
    pd_string_list_add(&trial.words, "true");
    size_t earlier = count_profiles(profiling->folder, true);
    free(pd_try_launch(profiling, "a trial of gperftools", &trial, error));
    return count_profiles(profiling->folder, true) > earlier ||
           pd_fail(error, "libprofiler.so.0 is not installed; install libgoogle-perftools4 (Debian) or gperftools");
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    add_variables(profiling, &launch->environment);
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

static bool finish(const struct pd_profiling *profiling, struct pd_error *error) {
    (void)error;
    size_t lost = count_profiles(profiling->folder, false);
    if (lost && !pd_has_warning(profiling->warnings, PD_WARNING_LOST_SAMPLES)) {
        pd_warn(profiling->warnings, PD_WARNING_LOST_SAMPLES, NULL, 0,
                "gperftools has no samples of %zu of the processes of %.200s, which were killed or left running; their "
                "time is charged to the functions of the other processes. --profiler perf can sample them",
                lost, profiling->target->text);
    }
    return true;
}

const struct pd_profiler pd_profiler_gperftools = {
    .name = "gperftools",
    .clock = PD_CLOCK_CPU,
    .rate_hz = 250, /* its timer is no finer than the kernel's tick, which is commonly 250 Hz */
    .prepare = prepare,
    .launch = launch,
    .finish = finish,
};
