#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fields.h"
#include "record/files.h"

static bool make_directories(struct pd_store *store, struct pd_error *error) {
    const char *path = store->directory;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        char *part = pd_text_copy(pd_text_between(path, end));
        if (mkdir(part, 0777) == 0) {
            PD_PUSH(store->made_directories, part);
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

bool pd_store_open(struct pd_store *store, const char *directory, struct pd_error *error) {
    *store = (struct pd_store){.directory = pd_text_copy(pd_text_of(directory)), .lock_fd = -1};
    if (!make_directories(store, error)) {
        return false;
    }
    store->lock_fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock_fd < 0 || access(directory, W_OK) != 0) {
        return pd_fail(error, "cannot record into %s: %s", directory, strerror(errno));
    }
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(store->lock_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        pd_string_list_release(&store->made_directories);
        return pd_fail(error, "%s: another profdiff is recording into it", directory);
    }
    if (pd_is_recording(directory)) {
        return pd_manifest_read(&store->manifest, directory, error);
    }
    return is_empty(directory) ||
           pd_fail(error, "%s: it holds other files and is no recording; name a new or empty directory", directory);
}

void pd_store_close(struct pd_store *store) {
    for (size_t i = store->made_directories.count; !store->manifest.runs.count && i-- > 0;) {
        rmdir(store->made_directories.items[i]);
    }
    if (store->directory && store->lock_fd >= 0) {
        close(store->lock_fd);
    }
    pd_string_list_release(&store->made_directories);
    pd_manifest_release(&store->manifest);
    free(store->directory);
    *store = (struct pd_store){0};
}

bool pd_store_expect(struct pd_store *store, const char *const traits[PD_TRAIT_COUNT], struct pd_error *error) {
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        char **known = &store->manifest.traits[trait];
        if (!store->manifest.runs.count) {
            free(*known);
            *known = traits[trait] ? pd_text_copy(pd_text_of(traits[trait])) : NULL;
        } else if (pd_text_equal(pd_text_of(*known), pd_text_of(traits[trait]))) {
            continue;
        } else if (trait == PD_TRAIT_PROGRAM_HASH) {
            return pd_fail(error,
                           "%s: the program has changed since the runs in it were recorded; name a new directory",
                           store->directory);
        } else {
            return pd_fail(error, "%s: its runs have the %s '%s', not '%s'; name a new directory", store->directory,
                           pd_trait_keys[trait], *known ? *known : "", traits[trait] ? traits[trait] : "");
        }
    }
    return true;
}

FILE *pd_store_open_profile(const struct pd_store *store, struct pd_recorded_run *run, const char *extension,
                            struct pd_error *error) {
    for (size_t part = run->profiles.count + 1;; part++) {
        size_t number = store->manifest.runs.count + 1;
        char *name = part == 1 ? pd_format("run-%03zu.%s", number, extension)
                               : pd_format("run-%03zu-%zu.%s", number, part, extension);
        char *path = pd_path_in(store->directory, name);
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

bool pd_store_close_profile(const struct pd_store *store, const struct pd_recorded_run *run, FILE *file,
                            struct pd_error *error) {
    return pd_close_durably(file) ||
           pd_fail(error, "cannot write to %s/%s: %s", store->directory, PD_LAST(run->profiles), strerror(errno));
}

static void write_times(struct pd_fields *fields, const char *name, struct pd_times times) {
    pd_fields_open(fields, name);
    pd_fields_number(fields, "wall_ns", times.wall_ns);
    pd_fields_number(fields, "cpu_ns", times.cpu_ns);
    pd_fields_close(fields);
}

static void write_manifest(FILE *out, const struct pd_manifest *manifest) {
    struct pd_fields fields = {.out = out, .mode = PD_FIELDS_JSON};
    pd_fields_open(&fields, NULL);
    pd_fields_number(&fields, "version", PD_MANIFEST_VERSION);
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        pd_fields_string(&fields, pd_trait_keys[trait], manifest->traits[trait]);
    }
    pd_fields_string(&fields, "calibration", pd_clock_names[manifest->calibration]);
    pd_fields_open_list(&fields, "runs");
    PD_EACH (run, manifest->runs) {
        pd_fields_open_row(&fields);
        pd_fields_open_list(&fields, "profiles");
        PD_EACH (name, run->profiles) {
            pd_fields_string(&fields, NULL, *name);
        }
        pd_fields_close_list(&fields);
        pd_fields_string(&fields, "started", run->started);
        pd_fields_number(&fields, "exit_status", run->exit_status);
        write_times(&fields, "plain", run->plain);
        write_times(&fields, "profiled", run->profiled);
        pd_fields_close_row(&fields);
    }
    pd_fields_close_list(&fields);
    pd_fields_close(&fields);
    pd_fields_finish(&fields);
}

bool pd_store_commit(struct pd_store *store, struct pd_recorded_run *run, struct pd_error *error) {
    char *draft = pd_path_in(store->directory, "." PD_MANIFEST_NAME ".new");
    char *path = pd_path_in(store->directory, PD_MANIFEST_NAME);
    PD_PUSH(store->manifest.runs, *run);
    unlink(draft);
    FILE *out = fopen(draft, "wxe");
    if (out) {
        write_manifest(out, &store->manifest);
    }
    bool done = out && pd_close_durably(out) && rename(draft, path) == 0;
    if (!done) {
        pd_error_set(error, "cannot write to %s: %s", path, strerror(errno));
        unlink(draft);
        store->manifest.runs.count--;
    }
    free(draft);
    free(path);
    return done;
}

void pd_store_abandon(const struct pd_store *store, struct pd_recorded_run *run) {
    PD_EACH (name, run->profiles) {
        char *path = pd_path_in(store->directory, *name);
        unlink(path);
        free(path);
    }
    pd_recorded_run_release(run);
}
