#include "bisect/directory.h"

#include <errno.h>
#include <unistd.h>

#include "record/files.h"
#include "recording/writer.h"

static const char SETTINGS[] = "settings";
static const char SKIPPED[] = "skipped";
static const char GIT_IGNORE[] = ".gitignore";
static const char SIGNATURE[] = "profdiff bisect, version 1\n";

/* NULL if it is absent or empty. The caller frees it. */
static char *read_text(const char *directory, const char *name) {
    char *path = pd_path_in(directory, name);
    pd_buffer buffer = {0};
    char *text = pd_read_small_file(path, &buffer).size ? pd_text_copy(pd_buffer_text(&buffer)) : NULL;
    PD_RELEASE(buffer);
    free(path);
    return text;
}

static bool write_text(const char *directory, const char *name, const char *text, struct pd_error *error) {
    char *path = pd_path_in(directory, name);
    FILE *out = fopen(path, "we");
    if (out) {
        fputs(text, out);
    }
    bool done = (out && pd_close_durably(out)) || pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
    free(path);
    return done;
}

static void remove_file(const char *directory, const char *name) {
    char *path = pd_path_in(directory, name);
    unlink(path);
    free(path);
}

static size_t count_entries(const char *directory, bool only_runs) {
    pd_string_list names = pd_list_directory(directory);
    size_t count = 0;
    PD_EACH (name, names) {
        count += !only_runs || pd_text_is_hex_digits(pd_text_of(*name));
    }
    pd_string_list_release(&names);
    return count;
}

bool pd_bisect_directory_has_runs(const struct pd_bisect_directory *directory) {
    return directory->is_ours && count_entries(directory->path, true);
}

bool pd_bisect_directory_open(struct pd_bisect_directory *directory, const char *path, const char *settings,
                              struct pd_error *error) {
    *directory = (struct pd_bisect_directory){.path = pd_text_copy(pd_text_of(path))};
    if (!pd_make_directories(path, &directory->made_directories, error)) {
        return false;
    }
    char *saved = read_text(path, SETTINGS);
    char *wanted = pd_format("%s%s", SIGNATURE, settings);
    directory->is_ours = pd_text_starts(pd_text_of(saved), SIGNATURE) || !count_entries(path, false);
    bool done;
    if (!directory->is_ours) {
        done =
            pd_fail(error, "%s: it is not empty, and does not hold a bisection; name a new or empty directory", path);
    } else if (pd_bisect_directory_has_runs(directory)) {
        done = pd_text_is(pd_text_of(saved), wanted) ||
               pd_fail(error,
                       "%s: its runs were made with another command, --build or way of recording, as %s/%s shows; "
                       "give those again, or name a new directory",
                       path, path, SETTINGS);
    } else {
        /* The directory may be inside the user's checkout, so a .gitignore hides it from git. */
        done = write_text(path, SETTINGS, wanted, error) && write_text(path, GIT_IGNORE, "*\n", error);
    }
    free(saved);
    free(wanted);
    return done;
}

void pd_bisect_directory_close(struct pd_bisect_directory *directory) {
    if (directory->is_ours && !pd_bisect_directory_has_runs(directory)) {
        remove_file(directory->path, SETTINGS);
        remove_file(directory->path, GIT_IGNORE);
    }
    for (size_t i = directory->made_directories.count; i-- > 0;) {
        rmdir(directory->made_directories.items[i]);
    }
    pd_string_list_release(&directory->made_directories);
    free(directory->path);
    *directory = (struct pd_bisect_directory){0};
}

static char *folder_of(const struct pd_bisect_directory *directory, const char *commit) {
    return pd_format("%s/%.12s", directory->path, commit);
}

char *pd_recording_of_commit(const struct pd_bisect_directory *directory, const char *commit, const char *other,
                             bool takes_any) {
    char *folder = folder_of(directory, commit);
    char *path = pd_format("%s/with-%.12s", folder, other);
    pd_string_list names = takes_any ? pd_list_directory(folder) : (pd_string_list){0};
    PD_EACH (name, names) {
        char *candidate = pd_path_in(folder, *name);
        bool is_taken = !pd_is_recording(path) && pd_is_recording(candidate);
        free(is_taken ? path : candidate);
        path = is_taken ? candidate : path;
    }
    pd_string_list_release(&names);
    free(folder);
    return path;
}

char *pd_read_skip_reason(const struct pd_bisect_directory *directory, const char *commit) {
    char *folder = folder_of(directory, commit);
    char *reason = read_text(folder, SKIPPED);
    free(folder);
    return reason;
}

bool pd_save_skip_reason(const struct pd_bisect_directory *directory, const char *commit, const char *reason,
                         struct pd_error *error) {
    char *folder = folder_of(directory, commit);
    pd_string_list made = {0};
    bool done = pd_make_directories(folder, &made, error) && write_text(folder, SKIPPED, reason, error);
    pd_string_list_release(&made);
    free(folder);
    return done;
}
