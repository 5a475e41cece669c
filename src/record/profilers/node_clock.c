#include "record/profilers/node_clock.h"

#include <errno.h>
#include <unistd.h>

#include "base/number.h"
#include "record/files.h"
#include "record/profilers/node_samples.h"

/* Node also runs this script in each worker and forked process. Its path is the folder's plus `.cjs`. In the folder it
 * makes a link to the thread's schedstat, named with the same ids as the thread's profile. If the program is not
 * allowed to make the link, it loses its profile, but must still run. */
static const char SCRIPT[] =
    "try {\n"
    "    const fs = require('fs'), task = fs.readlinkSync('/proc/thread-self');\n"
    "    const id = task.endsWith(`/${process.pid}`) ? 0 : require('worker_threads').threadId;\n"
    "    fs.symlinkSync(`/proc/${task}/schedstat`, `${__filename.slice(0, -4)}/thread.${process.pid}.${id}`);\n"
    "} catch {}\n";

static const double INTERVAL_NS = 1e6;

struct thread {
    char *id; /* PID.THREAD_ID */
    char *schedstat;
    pd_cpu_readings readings;
    bool has_ended;
};

struct threads {
    const char *folder;
    PD_ARRAY(struct thread) all;
    pd_buffer text;
};

char *pd_node_clock_script(const struct pd_profiling *profiling) {
    return pd_format("%s.cjs", profiling->folder);
}

bool pd_node_clock_prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    if (access("/proc/thread-self/schedstat", R_OK) != 0) {
        return pd_fail(error, "--clock cpu with node needs /proc/PID/schedstat, which this kernel lacks");
    }
    char *path = pd_node_clock_script(profiling);
    FILE *out = fopen(path, "we");
    if (out) {
        fputs(SCRIPT, out);
    }
    bool done = (out && fclose(out) == 0) || pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
    free(path);
    return done;
}

static void take_links(struct threads *threads) {
    pd_string_list names = pd_list_directory(threads->folder);
    PD_EACH (name, names) {
        struct pd_text id = pd_text_of(*name);
        if (pd_text_drop_prefix(&id, "thread.")) {
            char *link = pd_path_in(threads->folder, *name);
            char target[64];
            ssize_t size = readlink(link, target, sizeof target);
            PD_PUSH(threads->all, (struct thread){pd_text_copy(id),
                                                  pd_text_copy((struct pd_text){target, size > 0 ? (size_t)size : 0})});
            unlink(link);
            free(link);
        }
    }
    pd_string_list_release(&names);
}

/* A running thread's CPU time is updated only at the kernel's ticks, so a reading equal to the last one is dropped. */
static void read_cpu_time(struct thread *thread, pd_buffer *scratch) {
    struct pd_text text = pd_read_small_file(thread->schedstat, scratch);
    double cpu_ns;
    thread->has_ended = !pd_parse_number(pd_text_take_word(&text), &cpu_ns);
    if (!thread->has_ended && (!thread->readings.count || cpu_ns > PD_LAST(thread->readings).cpu_ns)) {
        PD_PUSH(thread->readings, (struct pd_cpu_reading){pd_monotonic_ns(), cpu_ns});
    }
}

static double look(void *context) {
    struct threads *threads = context;
    take_links(threads);
    PD_EACH (thread, threads->all) {
        if (!thread->has_ended) {
            read_cpu_time(thread, &threads->text);
        }
    }
    return INTERVAL_NS;
}

/* The file is CPU.DATE.TIME.PID.THREAD_ID.SEQUENCE.cpuprofile. */
static const struct thread *thread_of_profile(const struct threads *threads, const char *name) {
    struct pd_text id = pd_text_of(name);
    for (int i = 0; i < 3; i++) {
        pd_text_split(id, ".", NULL, &id);
    }
    for (int i = 0; i < 2; i++) {
        pd_text_split_last(id, ".", &id, NULL);
    }
    PD_EACH (thread, threads->all) {
        if (pd_text_is(id, thread->id)) {
            return thread;
        }
    }
    return NULL;
}

static bool retime_profiles(const struct threads *threads, struct pd_error *error) {
    pd_string_list names = pd_list_directory(threads->folder);
    bool done = true;
    for (size_t i = 0; done && i < names.count; i++) {
        char *path = pd_path_in(threads->folder, names.items[i]);
        const struct thread *thread = thread_of_profile(threads, names.items[i]);
        if (thread && thread->readings.count) {
            done = pd_retime_cpuprofile(path, &thread->readings, error);
        } else {
            unlink(path); /* its wall times must not be mistaken for CPU times */
        }
        free(path);
    }
    pd_string_list_release(&names);
    return done;
}

bool pd_node_clock_supervise(const struct pd_profiling *profiling, const struct pd_job *job,
                             struct pd_job_result *result, struct pd_error *error) {
    struct threads threads = {.folder = profiling->folder};
    struct pd_job observed = *job;
    observed.observer = (struct pd_observer){look, &threads};
    bool done = pd_supervise(profiling->supervisor, &observed, result, error) && retime_profiles(&threads, error);
    PD_EACH (thread, threads.all) {
        free(thread->id);
        free(thread->schedstat);
        PD_RELEASE(thread->readings);
    }
    PD_RELEASE(threads.all);
    PD_RELEASE(threads.text);
    return done;
}
