/* A library that is built into profdiff, and loaded into the recorded program before gperftools' own.
 *
 * On its own, gperftools does not sample a forked child, and the child's exit corrupts the parent's file. It saves
 * nothing at _exit or exec, and after exec its timer kills the new program. So this library stops the profiler before
 * fork, _exit and exec, and restarts it on a new file in each process that continues. */
#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((weak)) int ProfilerStart(const char *path);
__attribute__((weak)) void ProfilerStop(void);

static char output[PATH_MAX];
static FILE *silence;

/* The profile being written. */
static char path[sizeof output + sizeof ".XXXXXX"];
static int profile_fd = -1;
static pid_t sampled_process; /* a child of vfork shares this memory, and must leave its parent's profiler alone */

static pthread_mutex_t pause_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool is_profile(int fd) {
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino &&
           opened.st_dev == named.st_dev;
}

static void start(void) {
    enum { SEARCHED_FDS = 1024 };
    snprintf(path, sizeof path, "%s.XXXXXX", output);
    int likely_fd = mkstemp(path);
    sampled_process = getpid();
    if (likely_fd < 0 || close(likely_fd) != 0 || !ProfilerStart(path)) {
        return;
    }
    /* gperftools probably got the same descriptor, but another thread may have opened or closed a file meanwhile. */
    profile_fd = likely_fd;
    for (int fd = 0; fd < likely_fd + SEARCHED_FDS && !is_profile(profile_fd); fd++) {
        profile_fd = fd;
    }
    fcntl(profile_fd, F_SETFD, FD_CLOEXEC);
}

/* When it stops, gperftools writes to its descriptor and closes it, even if the program has closed or reused that
 * number. So the descriptor is pointed at `destination` first, and the program's file is restored afterwards. */
static void stop(const char *destination) {
    if (profile_fd < 0) {
        return;
    }
    int flags = fcntl(profile_fd, F_GETFD);
    int programs_fd = is_profile(profile_fd) ? -1 : dup(profile_fd);
    int fd = open(destination, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd >= 0 && fd != profile_fd) {
        dup2(fd, profile_fd);
        close(fd);
    }
    /* gperftools prints statistics on standard error, which must not mix with the program's output. */
    FILE *errors = stderr;
    stderr = silence;
    ProfilerStop();
    stderr = errors;
    if (programs_fd >= 0) {
        dup3(programs_fd, profile_fd, flags & FD_CLOEXEC ? O_CLOEXEC : 0);
        close(programs_fd);
    }
    profile_fd = -1;
}

static void pause_sampling(void) {
    if (sampled_process == getpid()) {
        pthread_mutex_lock(&pause_lock);
        stop(path);
    }
}

static void resume_sampling(void) {
    int cause = errno;
    if (sampled_process == getpid()) {
        start();
        pthread_mutex_unlock(&pause_lock);
    }
    errno = cause;
}

static void resume_in_child(void) {
    pause_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    stop("/dev/null");
    start();
}

/* A child of _Fork or clone ran no fork handler, and still holds its parent's samples. They are discarded. */
__attribute__((destructor)) static void end(void) {
    pause_sampling();
    stop("/dev/null");
    if (sampled_process == getpid()) {
        pthread_mutex_unlock(&pause_lock);
    }
}

__attribute__((constructor)) static void begin(void) {
    const char *wanted = getenv("PROFDIFF_OUTPUT");
    if (wanted && ProfilerStart) {
        snprintf(output, sizeof output, "%s", wanted);
        silence = fopencookie(NULL, "w", (cookie_io_functions_t){0});
        pthread_atfork(pause_sampling, resume_sampling, resume_in_child);
        at_quick_exit(end);
        start();
    }
}

/* The rest overrides the C library's functions. Each needs its own override, since libc's internal calls bypass
 * ours. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void _exit(int status) {
    pause_sampling();
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

void _Exit(int status) {
    _exit(status);
}

#define WHILE_PAUSED(function, ...)                                                                                    \
    __typeof__(function) *real = dlsym(RTLD_NEXT, #function);                                                          \
    pause_sampling();                                                                                                  \
    int result = real(__VA_ARGS__);                                                                                    \
    resume_sampling();                                                                                                 \
    return result

int execve(const char *program, char *const words[], char *const variables[]) {
    WHILE_PAUSED(execve, program, words, variables);
}

int execvpe(const char *program, char *const words[], char *const variables[]) {
    WHILE_PAUSED(execvpe, program, words, variables);
}

int fexecve(int fd, char *const words[], char *const variables[]) {
    WHILE_PAUSED(fexecve, fd, words, variables);
}

int execveat(int fd, const char *program, char *const words[], char *const variables[], int flags) {
    WHILE_PAUSED(execveat, fd, program, words, variables, flags);
}

int execv(const char *program, char *const words[]) {
    return execve(program, words, environ);
}

int execvp(const char *program, char *const words[]) {
    return execvpe(program, words, environ);
}

static int exec_listed(__typeof__(execve) *exec, const char *program, const char *first, va_list rest,
                       bool lists_variables) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, const char *)) {
        count++;
    }
    va_end(counted);
    char **words = alloca(count * sizeof *words);
    words[0] = (char *)first;
    for (size_t i = 1; i < count; i++) {
        words[i] = va_arg(rest, char *);
    }
    return exec(program, words, lists_variables ? va_arg(rest, char **) : environ);
}

#define DEFINE_LISTING_EXEC(function, exec, lists_variables)                                                           \
    int function(const char *program, const char *first, ...) {                                                        \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        int result = exec_listed(exec, program, first, rest, lists_variables);                                         \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }

DEFINE_LISTING_EXEC(execl, execve, false)
DEFINE_LISTING_EXEC(execle, execve, true)
DEFINE_LISTING_EXEC(execlp, execvpe, false)

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
