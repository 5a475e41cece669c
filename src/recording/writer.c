#include "recording/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

bool pd_make_directories(const char *path, pd_string_list *made, struct pd_error *error) {
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        char *part = pd_text_copy(pd_text_between(path, end));
        if (mkdir(part, 0777) == 0) {
            PD_PUSH(*made, part);
            continue;
        }
        free(part);
        if (errno != EEXIST) {
            return pd_fail(error, "cannot make the directory %s: %s", path, strerror(errno));
        }
    }
    return true;
}

static bool is_empty(const char *directory) {
    pd_string_list names = pd_list_directory(directory);
    size_t visible = 0;
    PD_EACH (name, names) {
        visible += (*name)[0] != '.';
    }
    pd_string_list_release(&names);
    return visible == 0;
}

bool pd_recording_open(struct pd_recording *recording, const char *directory, struct pd_error *error) {
    *recording = (struct pd_recording){.directory = pd_text_copy(pd_text_of(directory)), .lock_fd = -1};
    if (!pd_make_directories(directory, &recording->made_directories, error)) {
        return false;
    }
    recording->lock_fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (recording->lock_fd < 0 || access(directory, W_OK) != 0) {
        return pd_fail(error, "cannot record into %s: %s", directory, strerror(errno));
    }
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(recording->lock_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        pd_string_list_release(&recording->made_directories);
        return pd_fail(error, "%s: another profdiff is recording into it", directory);
    }
    if (pd_is_recording(directory)) {
        return pd_manifest_read(&recording->manifest, directory, error);
    }
    return is_empty(directory) ||
           pd_fail(error, "%s: it is not empty, and is not a recording; name a new or empty directory", directory);
}

void pd_recording_close(struct pd_recording *recording) {
    for (size_t i = recording->made_directories.count; !recording->manifest.runs.count && i-- > 0;) {
        rmdir(recording->made_directories.items[i]);
    }
    if (recording->directory && recording->lock_fd >= 0) {
        close(recording->lock_fd);
    }
    pd_string_list_release(&recording->made_directories);
    pd_manifest_release(&recording->manifest);
    free(recording->directory);
    *recording = (struct pd_recording){0};
}

bool pd_recording_expect(struct pd_recording *recording, const char *const traits[PD_TRAIT_COUNT],
                         struct pd_error *error) {
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        char **known = &recording->manifest.traits[trait];
        if (!recording->manifest.runs.count) {
            free(*known);
            *known = traits[trait] ? pd_text_copy(pd_text_of(traits[trait])) : NULL;
        } else if (pd_text_equal(pd_text_of(*known), pd_text_of(traits[trait]))) {
            continue;
        } else if (trait == PD_TRAIT_PROGRAM_HASH) {
            return pd_fail(error,
                           "%s: the program has changed since the runs in it were recorded; name a new directory",
                           recording->directory);
        } else {
            return pd_fail(error, "%s: its runs have the %s '%s', not '%s'; name a new directory", recording->directory,
                           pd_trait_keys[trait], *known ? *known : "", traits[trait] ? traits[trait] : "");
        }
    }
    return true;
}

bool pd_recording_count_work(struct pd_recording *recording, const char *pattern, struct pd_error *error) {
    char **known = &recording->manifest.work_pattern;
    if (pattern && !*known) {
        *known = pd_text_copy(pd_text_of(pattern));
    }
    return !pattern || strcmp(*known, pattern) == 0 ||
           pd_fail(error, "%s: its runs have the --work-pattern '%s', not '%s'; name a new directory",
                   recording->directory, *known, pattern);
}

FILE *pd_recording_open_profile(const struct pd_recording *recording, struct pd_recorded_run *run,
                                const char *extension, struct pd_error *error) {
    for (size_t part = run->profiles.count + 1;; part++) {
        size_t number = recording->manifest.runs.count + 1;
        char *name = part == 1 ? pd_format("run-%03zu.%s", number, extension)
                               : pd_format("run-%03zu-%zu.%s", number, part, extension);
        char *path = pd_path_in(recording->directory, name);
        FILE *file = fopen(path, "wbxe");
        bool is_taken = !file && errno == EEXIST;
        if (file) {
            pd_string_list_add(&run->profiles, name);
        } else {
            pd_error_set(error, "cannot write to %s: %s", path, strerror(errno));
        }
        free(name);
        free(path);
        if (!is_taken) {
            return file;
        }
    }
}

bool pd_recording_close_profile(const struct pd_recording *recording, const struct pd_recorded_run *run, FILE *file,
                                struct pd_error *error) {
    return pd_close_durably(file) ||
           pd_fail(error, "cannot write to %s/%s: %s", recording->directory, PD_LAST(run->profiles), strerror(errno));
}

bool pd_recording_commit(struct pd_recording *recording, struct pd_recorded_run *run, struct pd_error *error) {
    char *draft = pd_path_in(recording->directory, "." PD_MANIFEST_NAME ".new");
    char *path = pd_path_in(recording->directory, PD_MANIFEST_NAME);
    PD_PUSH(recording->manifest.runs, *run);
    unlink(draft);
    FILE *out = fopen(draft, "wxe");
    if (out) {
        pd_manifest_write(out, &recording->manifest);
    }
    bool done = out && pd_close_durably(out) && rename(draft, path) == 0;
    if (!done) {
        pd_error_set(error, "cannot write to %s: %s", path, strerror(errno));
        unlink(draft);
        recording->manifest.runs.count--;
    }
    free(draft);
    free(path);
    return done;
}

void pd_recording_remove_profiles(const struct pd_recording *recording, struct pd_recorded_run *run) {
    PD_EACH (name, run->profiles) {
        char *path = pd_path_in(recording->directory, *name);
        unlink(path);
        free(path);
    }
    pd_string_list_release(&run->profiles);
    pd_string_list_release(&run->mapped_scripts);
}

void pd_recording_abandon(const struct pd_recording *recording, struct pd_recorded_run *run) {
    pd_recording_remove_profiles(recording, run);
    pd_recorded_run_release(run);
}
