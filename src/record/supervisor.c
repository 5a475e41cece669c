#include "record/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/process.h"
#include "model/metric.h"
#include "output/quantity.h"

enum { TICK_MS = 200, KEPT_OUTPUT_BYTES = 8 << 10 };
static const double GRACE_NS = 2e9; /* between asking a job to end and killing it */
static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

/* A running job. */
struct watch {
    struct pd_supervisor *supervisor;
    pid_t child;
    int error_fd; /* -1 once the pipe is closed */
    double start_ns;
    bool has_ended;
    bool wants_terminal;
    struct pd_job_result result;
};

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double pd_monotonic_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double pd_thread_cpu_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

bool pd_supervisor_init(struct pd_supervisor *supervisor, struct pd_error *error) {
    *supervisor = (struct pd_supervisor){.inherited = pd_list_children()};
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, children's statuses would be lost */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    for (size_t i = 0; i < PD_COUNT_OF(STOP_SIGNALS); i++) {
        struct sigaction action;
        if (sigaction(STOP_SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&held, STOP_SIGNALS[i]);
        }
    }
    sigprocmask(SIG_BLOCK, &held, &supervisor->former_mask);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervisor->signal_fd = signalfd(-1, &held, SFD_NONBLOCK | SFD_CLOEXEC);
    return supervisor->signal_fd >= 0 || pd_fail(error, "cannot watch for signals: %s", strerror(errno));
}

void pd_supervisor_release(struct pd_supervisor *supervisor) {
    if (supervisor->signal_fd >= 0) {
        close(supervisor->signal_fd);
    }
    PD_RELEASE(supervisor->inherited);
    PD_RELEASE(supervisor->error_output);
    if (supervisor->stop_signal) {
        raise(supervisor->stop_signal);
    }
    sigprocmask(SIG_SETMASK, &supervisor->former_mask, NULL);
}

bool pd_supervisor_is_stopped(struct pd_supervisor *supervisor) {
    struct signalfd_siginfo signal_info;
    while (read(supervisor->signal_fd, &signal_info, sizeof signal_info) > 0) {
        if (signal_info.ssi_signo != SIGCHLD && !supervisor->stop_signal) {
            supervisor->stop_signal = (int)signal_info.ssi_signo;
        }
    }
    return supervisor->stop_signal != 0;
}

/* The buffer is as large as a pipe's default capacity, so one read empties it. */
static void take_error_output(struct watch *watch) {
    char bytes[64 << 10];
    ssize_t size = watch->error_fd < 0 ? -1 : read(watch->error_fd, bytes, sizeof bytes);
    if (size == 0) {
        close(watch->error_fd);
        watch->error_fd = -1;
    }
    pd_buffer *kept = &watch->supervisor->error_output;
    pd_buffer_add(kept, (struct pd_text){bytes, size > 0 ? (size_t)size : 0});
    if (kept->count > KEPT_OUTPUT_BYTES) {
        memmove(kept->items, kept->items + kept->count - KEPT_OUTPUT_BYTES, KEPT_OUTPUT_BYTES);
        kept->count = KEPT_OUTPUT_BYTES;
    }
}

static double nanoseconds(struct timeval time) {
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

/* Not getrusage, which would give the peak of the program that started profdiff if that is higher. */
static double our_peak_kib(void) {
    double peak = 0;
    char line[256];
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status)) {
        struct pd_text rest = pd_text_of(line);
        if (pd_text_drop_prefix(&rest, "VmHWM:")) {
            peak = strtod(rest.data, NULL);
        }
    }
    if (status) {
        fclose(status);
    }
    return peak;
}

/* A child's ru_maxrss starts at its parent's peak, so only a value above ours is known to be the child's own. The
 * margin is there because the kernel counts pages only roughly. */
static double resident_bytes(const struct rusage *childs) {
    double kib = (double)childs->ru_maxrss;
    return kib > 1.25 * our_peak_kib() ? 1024 * kib : 0;
}

static void reap(struct watch *watch) {
    int status;
    struct rusage usage;
    for (pid_t child; (child = wait4(-1, &status, WNOHANG | WUNTRACED, &usage)) > 0;) {
        if (pd_pids_have(&watch->supervisor->inherited, child)) {
            continue;
        }
        if (WIFSTOPPED(status)) {
            watch->wants_terminal |= WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU;
            continue;
        }
        watch->result.times.cpu_ns += nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
        if (child == watch->child) {
            watch->has_ended = true;
            watch->result.times.wall_ns = pd_monotonic_ns() - watch->start_ns;
            watch->result.signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
            watch->result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        }
        watch->result.resident_bytes = fmax(watch->result.resident_bytes, resident_bytes(&usage));
    }
}

static void await_event(struct watch *watch, double deadline_ns) {
    struct pollfd events[] = {{watch->supervisor->signal_fd, POLLIN}, {watch->error_fd, POLLIN}};
    poll(events, PD_COUNT_OF(events), (int)fmax(1, fmin(TICK_MS, ceil((deadline_ns - pd_monotonic_ns()) / 1e6))));
    pd_supervisor_is_stopped(watch->supervisor);
    reap(watch);
    take_error_output(watch);
}

static void stop_job(struct watch *watch) {
    kill(-watch->child, SIGTERM);
    kill(-watch->child, SIGCONT);
    double deadline_ns = pd_monotonic_ns() + GRACE_NS;
    while (!watch->has_ended && pd_monotonic_ns() < deadline_ns) {
        await_event(watch, deadline_ns);
    }
    if (!watch->has_ended) {
        kill(-watch->child, SIGKILL);
    }
}

static bool watch_job(struct watch *watch, const struct pd_job *job, struct pd_error *error) {
    struct pd_supervisor *supervisor = watch->supervisor;
    double deadline_ns = job->timeout_ns > 0 ? watch->start_ns + job->timeout_ns : INFINITY;
    double ticked_ns = 0;
    double next_look_ns = job->observer.look ? 0 : INFINITY;
    while (!watch->has_ended && !supervisor->stop_signal && !watch->wants_terminal && pd_monotonic_ns() < deadline_ns) {
        if (supervisor->tick && pd_monotonic_ns() - ticked_ns >= TICK_MS * 1e6) {
            ticked_ns = pd_monotonic_ns();
            supervisor->tick(supervisor->tick_context);
        }
        if (job->observer.look && pd_monotonic_ns() >= next_look_ns) {
            double interval_ns = job->observer.look(job->observer.context);
            next_look_ns = pd_monotonic_ns() + interval_ns;
        }
        await_event(watch, fmin(deadline_ns, next_look_ns));
    }
    bool has_finished = watch->has_ended;
    if (!has_finished) {
        stop_job(watch);
    }
    pd_kill_children(&supervisor->inherited);
    if (supervisor->stop_signal) {
        return pd_fail(error, "interrupted");
    }
    supervisor->blames_last_job = !has_finished;
    if (!has_finished && watch->wants_terminal) {
        return pd_fail(error, "%s waits for the terminal, which it cannot use while it is recorded", job->name);
    }
    return has_finished || pd_fail(error, "%s ran past the --timeout of %s", job->name,
                                   pd_amount(job->timeout_ns, PD_UNIT_NANOSECONDS).text);
}

static bool run_job(struct pd_supervisor *supervisor, const struct pd_job *job, int output_fd,
                    struct pd_job_result *result, struct pd_error *error) {
    int error_pipe[2];
    if (pipe2(error_pipe, O_CLOEXEC) != 0) {
        return pd_fail(error, "cannot run %s: %s", job->name, strerror(errno));
    }
    fcntl(error_pipe[0], F_SETFL, O_NONBLOCK);
    struct pd_process_plan plan = {.arguments = job->arguments,
                                   .environment = job->environment,
                                   .directory = job->directory,
                                   .output_fd = job->mixes_output ? error_pipe[1] : output_fd,
                                   .error_fd = error_pipe[1],
                                   .own_group = true};
    struct watch watch = {supervisor, .error_fd = error_pipe[0], .start_ns = pd_monotonic_ns()};
    bool started = pd_process_start(&plan, &watch.child, error);
    close(error_pipe[1]);
    bool done = started && watch_job(&watch, job, error);
    if (watch.error_fd >= 0) {
        close(watch.error_fd);
    }
    *result = watch.result;
    result->blocked_ns = PD_UNKNOWN;
    result->times.cpu_ns = fmax(1, result->times.cpu_ns); /* 0 would stand for unknown */
    return done;
}

bool pd_supervise(struct pd_supervisor *supervisor, const struct pd_job *job, struct pd_job_result *result,
                  struct pd_error *error) {
    supervisor->error_output.count = 0;
    supervisor->blames_last_job = false;
    if (pd_supervisor_is_stopped(supervisor)) {
        return pd_fail(error, "interrupted");
    }
    if (!job->output_path) {
        return run_job(supervisor, job, job->output_fd, result, error);
    }
    int output_fd = open(job->output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (output_fd < 0) {
        return pd_fail(error, "cannot write to %s: %s", job->output_path, strerror(errno));
    }
    bool done = run_job(supervisor, job, output_fd, result, error);
    close(output_fd);
    return done;
}

void pd_blame_job(struct pd_supervisor *supervisor, const char *name, const struct pd_job_result *result,
                  struct pd_error *error) {
    supervisor->blames_last_job = true;
    if (result->signal_number) {
        pd_error_set(error, "%s was killed by signal %d (%s)", name, result->signal_number,
                     strsignal(result->signal_number));
    } else {
        pd_error_set(error, "%s failed with exit status %d", name, result->status);
    }
}

bool pd_supervise_to_success(struct pd_supervisor *supervisor, const struct pd_job *job, struct pd_error *error) {
    struct pd_job_result result;
    if (!pd_supervise(supervisor, job, &result, error)) {
        return false;
    }
    if (result.status != 0) {
        pd_blame_job(supervisor, job->name, &result, error);
    }
    return result.status == 0;
}

char *pd_supervise_for_answer(struct pd_supervisor *supervisor, struct pd_job job, struct pd_error *error) {
    job.output_fd = memfd_create("answer", MFD_CLOEXEC);
    if (job.output_fd < 0) {
        pd_error_set(error, "cannot run %s: %s", job.name, strerror(errno));
        return NULL;
    }
    char bytes[PATH_MAX];
    bool succeeded = pd_supervise_to_success(supervisor, &job, error);
    ssize_t size = pread(job.output_fd, bytes, sizeof bytes, 0);
    close(job.output_fd);
    struct pd_text answer = {bytes, size > 0 ? (size_t)size : 0};
    pd_text_drop_suffix(&answer, "\n");
    return succeeded ? pd_text_copy(answer) : NULL;
}
