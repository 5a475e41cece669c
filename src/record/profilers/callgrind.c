/* Valgrind's callgrind: exact counts of instructions, in files that add up to the run. */
#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "record/profiler.h"

/* Counts are dumped before these calls. Otherwise a forked child would inherit the counts so far and report them again,
 * and exec would lose them. Valgrind turns vfork and posix_spawn into real forks, whose child reports its counts if its
 * exec fails. posix_spawn, system and popen all go through clone. */
static const char *const DUMPED_BEFORE[] = {"fork", "_Fork", "vfork", "clone", "execve", "execveat", "fexecve"};

/* Far shorter than valgrind's start-up, so a dump is moved before an exec can reuse its name. */
static const double LOOK_INTERVAL_NS = 1e7;

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    return pd_require_program(profiling, "valgrind", "install the package valgrind, which has callgrind", error);
}

/* The option has the literal path, not a variable, since a child may be started without our environment. */
static char *output_option(const char *path) {
    pd_buffer option = {0};
    pd_buffer_format(&option, "--callgrind-out-file=");
    for (; *path; path++) {
        pd_buffer_add(&option, *path == '%' ? pd_text_of("%%") : (struct pd_text){path, 1});
    }
    char *whole = pd_format("%s.%%p", pd_buffer_string(&option));
    PD_RELEASE(option);
    return whole;
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    /* --command-line-only makes valgrind ignore .valgrindrc and VALGRIND_OPTS. */
    PD_ADD_STRINGS(&launch->words, "valgrind", "--command-line-only=yes", "--tool=callgrind", "--quiet", "--vgdb=no",
                   "--trace-children=yes");
    for (size_t i = 0; i < PD_COUNT_OF(DUMPED_BEFORE); i++) {
        PD_PUSH(launch->words, pd_format("--dump-before=%s", DUMPED_BEFORE[i]));
    }
    PD_PUSH(launch->words, output_option(profiling->output));
    pd_string_list_add(&launch->words, "--");
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
    pd_string_list_add(&launch->environment, "DEBUGINFOD_URLS");
    pd_fix_python_hashes(profiling, launch);
}

/* Dumps are named profile.PID.1, .2 and so on, and the numbers start again after exec. So each is moved out of the
 * way as soon as it is written. */
struct dumps {
    const char *folder;
    int events_fd;
    size_t moved;
    size_t other_writes; /* to profile.PID: one as a program starts, and one as its process ends */
    bool has_lost_one;
};

static void move_dump(struct dumps *dumps, const char *name) {
    char *path = pd_path_in(dumps->folder, name);
    char *safe_path = pd_format("%s/dump-%06zu", dumps->folder, ++dumps->moved);
    /* If the file is gone, two dumps had this name before the first was moved, so one is lost. */
    dumps->has_lost_one |= rename(path, safe_path) != 0;
    free(safe_path);
    free(path);
}

static double move_dumps(void *context) {
    struct dumps *dumps = context;
    _Alignas(struct inotify_event) char bytes[4096];
    for (ssize_t size; (size = read(dumps->events_fd, bytes, sizeof bytes)) > 0;) {
        for (const char *at = bytes; at < bytes + size;) {
            const struct inotify_event *event = (const void *)at;
            dumps->has_lost_one |= (event->mask & IN_Q_OVERFLOW) != 0;
            if ((event->mask & IN_CLOSE_WRITE) && strchr(event->name, '.') != strrchr(event->name, '.')) {
                move_dump(dumps, event->name);
            } else if (event->mask & IN_CLOSE_WRITE) {
                dumps->other_writes++;
            }
            at += sizeof *event + event->len;
        }
    }
    return LOOK_INTERVAL_NS;
}

static void warn_of_unseen_starts(const struct pd_profiling *profiling, const struct dumps *dumps) {
    if (!dumps->moved && dumps->other_writes > 2 && !pd_has_warning(profiling->warnings, PD_WARNING_LOST_SAMPLES)) {
        pd_warn(profiling->warnings, PD_WARNING_LOST_SAMPLES, NULL, 0,
                "%.200s forks or execs without the C library's functions, or is static and stripped, so its earlier "
                "work may be counted twice or not at all; keep its symbols, or use --profiler perf",
                profiling->target->text);
    }
}

static bool supervise(const struct pd_profiling *profiling, const struct pd_job *job, struct pd_job_result *result,
                      struct pd_error *error) {
    struct dumps dumps = {profiling->folder, inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    struct pd_job observed = *job;
    observed.observer = (struct pd_observer){move_dumps, &dumps};
    /* inotify merges identical consecutive events. IN_OPEN is watched too, so that two closes of one name stay
     * apart. */
    bool done =
        (dumps.events_fd >= 0 && inotify_add_watch(dumps.events_fd, dumps.folder, IN_OPEN | IN_CLOSE_WRITE) >= 0) ||
        pd_fail(error, "cannot watch %s with inotify: %s", dumps.folder, strerror(errno));
    done = done && pd_supervise(profiling->supervisor, &observed, result, error);
    if (dumps.events_fd >= 0) {
        move_dumps(&dumps);
        close(dumps.events_fd);
        warn_of_unseen_starts(profiling, &dumps);
    }
    return done && (!dumps.has_lost_one ||
                    pd_fail(error, "%s overwrote some of its counts before profdiff could save them; record it again",
                            job->name));
}

const struct pd_profiler pd_profiler_callgrind = {
    .name = "callgrind",
    .clock = PD_CLOCK_NONE,
    .prepare = prepare,
    .launch = launch,
    .supervise = supervise,
};
