#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"

static bool is_replaced(const char *entry, const char *const *additions) {
    for (; additions && *additions; additions++) {
        size_t size = strcspn(*additions, "=");
        if (strncmp(entry, *additions, size) == 0 && entry[size] == '=') {
            return true;
        }
    }
    return false;
}

static char **new_environment(const char *const *additions) {
    PD_ARRAY(char *) entries = {0};
    for (char **entry = environ; *entry; entry++) {
        if (!is_replaced(*entry, additions)) {
            PD_PUSH(entries, *entry);
        }
    }
    for (; additions && *additions; additions++) {
        if (strchr(*additions, '=')) {
            PD_PUSH(entries, (char *)*additions);
        }
    }
    PD_PUSH(entries, NULL);
    return entries.items;
}

static void redirect(posix_spawn_file_actions_t *actions, int fd, int target) {
    if (fd) {
        posix_spawn_file_actions_adddup2(actions, fd, target);
    } else {
        posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDWR, 0);
    }
}

bool pd_process_start(const struct pd_process_plan *plan, pid_t *child, struct pd_error *error) {
    int input_fd = plan->input.size ? memfd_create("input", MFD_CLOEXEC) : 0;
    if (input_fd && pwrite(input_fd, plan->input.data, plan->input.size, 0) != (ssize_t)plan->input.size) {
        pd_out_of_memory();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, input_fd, STDIN_FILENO);
    redirect(&actions, plan->output_fd, STDOUT_FILENO);
    redirect(&actions, plan->error_fd, STDERR_FILENO);
    if (plan->directory) {
        posix_spawn_file_actions_addchdir_np(&actions, plan->directory);
    }

    /* The child must not inherit the signals that we block or ignore. */
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (plan->own_group ? POSIX_SPAWN_SETPGROUP : 0));

    char **environment = new_environment(plan->environment);
    int cause =
        posix_spawnp(child, plan->arguments[0], &actions, &attributes, (char *const *)plan->arguments, environment);
    free(environment);
    if (input_fd) {
        close(input_fd);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || pd_fail(error, "cannot run %s: %s", plan->arguments[0], strerror(cause));
}

int pd_process_wait(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void take_written(int fd, pd_buffer *into) {
    char block[1 << 16];
    ssize_t size;
    for (off_t offset = 0; (size = pread(fd, block, sizeof block, offset)) > 0; offset += size) {
        pd_buffer_add(into, (struct pd_text){block, (size_t)size});
    }
    close(fd);
}

int pd_process_capture(struct pd_process_plan plan, pd_buffer *output, struct pd_error *error) {
    plan.output_fd = memfd_create("output", MFD_CLOEXEC);
    plan.error_fd = memfd_create("errors", MFD_CLOEXEC);
    pid_t child;
    int status = pd_process_start(&plan, &child, error) ? pd_process_wait(child) : -1;
    pd_buffer complaints = {0};
    take_written(plan.output_fd, output);
    take_written(plan.error_fd, &complaints);
    struct pd_text rest = pd_buffer_text(&complaints);
    struct pd_text line;
    if (status > 0 && pd_text_take_line(&rest, &line)) {
        pd_error_set(error, "%.*s", PD_SHOW(line));
    } else if (status > 0) {
        pd_error_set(error, "%s ended with status %d", plan.arguments[0], status);
    }
    PD_RELEASE(complaints);
    return status;
}
