#include "record/blocking.h"

#include <unistd.h>

#include "base/number.h"
#include "record/files.h"

static const double LEAST_INTERVAL_NS = 1e7;
/* So that polling a job with many threads takes at most 2% of a processor. */
static const double INTERVAL_PER_CPU_SPENT = 50;

struct blocking {
    const pd_pids *inherited;
    double looked_ns;
    double blocked_ns;
    pd_buffer text;
};

static struct pd_text read_of_thread(struct blocking *blocking, pid_t process, const char *thread, const char *file) {
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/task/%s/%s", process, thread, file);
    return pd_read_small_file(path, &blocking->text);
}

/* The file starts `ID (name) STATE`, and the name may hold anything. */
static bool is_runnable(struct blocking *blocking, pid_t process, const char *thread) {
    struct pd_text rest;
    return pd_text_split_last(read_of_thread(blocking, process, thread, "stat"), ") ", NULL, &rest) &&
           pd_text_starts(rest, "R");
}

static void add_children(struct blocking *blocking, pid_t process, const char *thread, pd_pids *processes) {
    struct pd_text rest = read_of_thread(blocking, process, thread, "children");
    for (uint32_t child; pd_parse_u32(pd_text_take_word(&rest), &child);) {
        if (!pd_pids_have(blocking->inherited, (pid_t)child)) {
            PD_PUSH(*processes, (pid_t)child);
        }
    }
}

/* The walk starts at our own process, since we adopt the job's orphans. */
static bool has_runnable_thread(struct blocking *blocking) {
    pd_pids processes = {0};
    PD_PUSH(processes, getpid());
    bool is_found = false;
    for (size_t i = 0; !is_found && i < processes.count; i++) {
        pid_t process = processes.items[i];
        char path[32];
        snprintf(path, sizeof path, "/proc/%d/task", process);
        pd_string_list threads = pd_list_directory(path);
        for (size_t j = 0; !is_found && j < threads.count; j++) {
            is_found = i > 0 && is_runnable(blocking, process, threads.items[j]);
            if (!is_found) {
                add_children(blocking, process, threads.items[j], &processes);
            }
        }
        pd_string_list_release(&threads);
    }
    PD_RELEASE(processes);
    return is_found;
}

static double look(void *context) {
    struct blocking *blocking = context;
    double now_ns = pd_monotonic_ns();
    double cpu_ns = pd_thread_cpu_ns();
    /* One walk can miss both of two threads that wake each other. */
    bool is_blocked = true;
    for (int walk = 0; is_blocked && walk < 2; walk++) {
        is_blocked = !has_runnable_thread(blocking);
    }
    blocking->blocked_ns += is_blocked ? now_ns - blocking->looked_ns : 0;
    blocking->looked_ns = now_ns;
    return fmax(LEAST_INTERVAL_NS, INTERVAL_PER_CPU_SPENT * (pd_thread_cpu_ns() - cpu_ns));
}

bool pd_supervise_with_blocking(struct pd_supervisor *supervisor, const struct pd_job *job,
                                struct pd_job_result *result, struct pd_error *error) {
    if (access("/proc/thread-self/children", R_OK) != 0) {
        return pd_supervise(supervisor, job, result, error);
    }
    struct blocking blocking = {&supervisor->inherited, pd_monotonic_ns()};
    struct pd_job observed = *job;
    observed.observer = (struct pd_observer){look, &blocking};
    bool done = pd_supervise(supervisor, &observed, result, error);
    result->blocked_ns = blocking.blocked_ns;
    PD_RELEASE(blocking.text);
    return done;
}
