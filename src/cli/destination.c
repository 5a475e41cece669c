#include "cli/destination.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "input/files_read.h"
#include "input/source.h"

const struct pd_option pd_destination_options[] = {
    {"output", 'o', "FILE", "Write to FILE, which is replaced only on success", PD_TEXT(output.path)},
    {0},
};

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* Global, so that a signal or an exit can remove the file. */
static char temporary_path[PATH_MAX];

static void remove_temporary(void) {
    if (temporary_path[0]) {
        unlink(temporary_path);
        temporary_path[0] = 0;
    }
}

static void remove_temporary_and_die(int signal_number) {
    remove_temporary();
    raise(signal_number);
}

static void guard_temporary(void) {
    atexit(remove_temporary);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
    for (size_t i = 0; i < PD_COUNT_OF(FATAL_SIGNALS); i++) {
        struct sigaction before;
        if (sigaction(FATAL_SIGNALS[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
            struct sigaction action = {.sa_handler = remove_temporary_and_die, .sa_flags = (int)SA_RESETHAND};
            sigaction(FATAL_SIGNALS[i], &action, NULL);
        }
    }
}

static FILE *open_temporary(const char *beside, const struct stat *old) {
    int directory_size = (int)(strrchr(beside, '/') ? strrchr(beside, '/') + 1 - beside : 0);
    guard_temporary();
    snprintf(temporary_path, sizeof temporary_path, "%.*s.profdiff-XXXXXX", directory_size, beside);
    int fd = mkstemp(temporary_path);
    if (fd < 0) {
        temporary_path[0] = 0;
        return NULL;
    }
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
    return fdopen(fd, "w");
}

static bool is_no_input(const struct stat *file, struct pd_error *error) {
    char *input = pd_files_read_find(file);
    if (!input) {
        return true;
    }
    pd_error_set(error, "%s: the output would replace this input", pd_source_name(input));
    free(input);
    return false;
}

bool pd_destination_check(const char *path, struct pd_error *error) {
    if (!path || strcmp(path, "-") == 0) {
        return true;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    char *copy = pd_text_copy(pd_text_of(path));
    int cause = access(exists ? path : dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    cause = exists && S_ISDIR(status.st_mode) ? EISDIR : cause;
    return !cause || pd_fail(error, "cannot write to %s: %s", path, strerror(cause));
}

bool pd_destination_open(struct pd_destination *destination, const char *path, struct pd_error *error) {
    if (!path || strcmp(path, "-") == 0) {
        *destination = (struct pd_destination){.out = stdout, .name = "standard output"};
        return true;
    }
    *destination = (struct pd_destination){.name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISREG(old.st_mode) && !is_no_input(&old, error)) {
        return false;
    }
    /* /dev/stdout can lead to a regular file that the shell holds open. */
    if (exists && (!S_ISREG(old.st_mode) || strcmp(path, "/dev/stdout") == 0)) {
        destination->out = fopen(path, "a");
    } else if (!exists || access(path, W_OK) == 0) {
        destination->final_path = exists ? realpath(path, NULL) : pd_text_copy(pd_text_of(path));
        destination->out =
            destination->final_path ? open_temporary(destination->final_path, exists ? &old : NULL) : NULL;
    }
    if (!destination->out) {
        pd_error_set(error, "cannot write to %s: %s", path, strerror(errno));
        free(destination->final_path);
    }
    return destination->out != NULL;
}

bool pd_destination_close(struct pd_destination *destination, struct pd_error *error) {
    bool written = fflush(destination->out) == 0 && !ferror(destination->out);
    int cause = errno;
    if (destination->out != stdout) {
        bool closed = fclose(destination->out) == 0 &&
                      (!written || !destination->final_path || rename(temporary_path, destination->final_path) == 0);
        cause = written ? errno : cause;
        written &= closed;
    }
    remove_temporary();
    free(destination->final_path);
    return written || pd_fail(error, "cannot write to %s: %s", destination->name, strerror(cause));
}

void pd_destination_abandon(struct pd_destination *destination) {
    if (destination->out != stdout) {
        fclose(destination->out);
    }
    remove_temporary();
    free(destination->final_path);
}
