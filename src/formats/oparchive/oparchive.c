/* What oparchive writes, as a directory or a tar: each binary under its own path, and the sample files under
 * var/lib/oprofile/samples/SESSION. operf's own oprofile_data has samples/SESSION alone. This file finds the session.
 */
#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/oparchive/sample_file.h"
#include "formats/oparchive/session.h"

#define ARCHIVED_SAMPLES "var/lib/oprofile/samples/"

static int compare_paths(const void *a, const void *b, void *unused) {
    (void)unused;
    return strcmp(((const struct pd_member *)a)->path, ((const struct pd_member *)b)->path);
}

/* Chooses the session named `current` if there is one, or else the only session. */
static bool choose_session(struct pd_reading *reading, const pd_members *members, struct pd_text *session) {
    struct pd_text rival = {0};
    *session = rival;
    bool is_current = false;
    PD_EACH (member, *members) {
        struct pd_sample_file_name name;
        if (!pd_parse_sample_file_name(pd_text_of(member->path), &name) ||
            (session->data && pd_text_equal(name.session, *session))) {
            continue;
        }
        bool this_is_current = pd_text_ends(name.session, "/current/") || pd_text_is(name.session, "current/");
        if (!session->data || (this_is_current && !is_current)) {
            *session = name.session;
            is_current = this_is_current;
            rival = (struct pd_text){0};
        } else if (this_is_current == is_current) {
            rival = name.session;
        }
    }
    if (!session->data) {
        return pd_reading_fail_file(reading, "holds no OProfile sample files; expected what oparchive or operf writes");
    }
    return !rival.data ||
           pd_reading_fail_file(reading, "holds the sessions %.*s and %.*s; give the directory of one of them",
                                PD_SHOW(*session), PD_SHOW(rival));
}

static bool load_file(struct pd_reading *reading, struct pd_member *member) {
    struct pd_source *source = pd_source_open(member->path);
    struct pd_text bytes = pd_source_take_rest(source);
    member->bytes = (struct pd_text){pd_text_copy(bytes), bytes.size};
    bool done = !source->failed || pd_reading_fail_file(reading, "%s: %s", member->path, source->error.message);
    pd_source_free(source);
    return done;
}

/* The members of a directory have no bytes yet. */
static bool read_members(struct pd_reading *reading, pd_members *members) {
    bool is_tar = reading->source != NULL;
    struct pd_text session;
    if (!choose_session(reading, members, &session)) {
        return false;
    }
    bool done = true;
    pd_members files = {0};
    PD_EACH (member, *members) {
        struct pd_sample_file_name name;
        if (done && pd_parse_sample_file_name(pd_text_of(member->path), &name) &&
            pd_text_equal(name.session, session)) {
            done = is_tar || load_file(reading, member);
            PD_PUSH(files, *member);
        }
    }
    pd_sort(files.items, files.count, sizeof *files.items, compare_paths, NULL);
    struct pd_symbol_search search = pd_reading_symbol_search(reading);
    struct pd_text root;
    char *archive_root = NULL;
    /* A session under the real root directory is not an archive: the binaries there may have changed since. */
    if (pd_text_split_last(session, ARCHIVED_SAMPLES, &root, NULL) && (is_tar || root.size > 1)) {
        search.archive_root = archive_root = pd_text_copy(root);
        search.members = is_tar ? members : NULL;
    }
    done = done && pd_oprofile_read_session(reading, &files, search);
    free(archive_root);
    PD_RELEASE(files);
    return done;
}

static bool read_tar(struct pd_reading *reading) {
    pd_members members = {0};
    struct pd_error cause;
    bool done = pd_archive_read(reading->source, NULL, &members, &cause)
                    ? read_members(reading, &members)
                    : pd_reading_fail_file(reading, "%s", cause.message);
    pd_members_release(&members);
    return done;
}

static bool is_session(const char *folder, const char *name) {
    char *programs = pd_format("%s%s/{root}", folder, name);
    char *kernel = pd_format("%s%s/{kern}", folder, name);
    bool has_samples = access(programs, F_OK) == 0 || access(kernel, F_OK) == 0;
    free(programs);
    free(kernel);
    return has_samples;
}

/* Whether the folder is a session or holds one. */
static bool has_session(const char *folder) {
    DIR *listing = opendir(folder);
    bool is_found = false;
    for (const struct dirent *entry; listing && !is_found && (entry = readdir(listing));) {
        is_found = strcmp(entry->d_name, "..") != 0 && is_session(folder, entry->d_name);
    }
    if (listing) {
        closedir(listing);
    }
    return is_found;
}

/* The folder of `directory` that holds its sessions, which the caller frees; or NULL. */
static char *find_samples(const char *directory) {
    static const char *const FOLDERS[] = {ARCHIVED_SAMPLES, "samples/"};
    for (size_t i = 0; i < PD_COUNT_OF(FOLDERS); i++) {
        char *folder = pd_format("%s/%s", directory, FOLDERS[i]);
        if (has_session(folder)) {
            return folder;
        }
        free(folder);
    }
    /* A directory of sessions with other names is read as a directory of runs. */
    return is_session(directory, "") || is_session(directory, "/current") ? pd_format("%s", directory) : NULL;
}

static bool probe_directory(const char *path) {
    char *samples = find_samples(path);
    bool is_found = samples != NULL;
    free(samples);
    return is_found;
}

static bool list_files(struct pd_reading *reading, char *folder, pd_members *members) {
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    bool done = walk || pd_reading_fail_file(reading, "%s", strerror(errno));
    for (FTSENT *entry; done && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F) {
            PD_PUSH(*members, (struct pd_member){.path = pd_text_copy(pd_text_of(entry->fts_path)),
                                                 .modified = entry->fts_statp->st_mtime});
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            done = pd_reading_fail_file(reading, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return done;
}

static bool read_directory(struct pd_reading *reading) {
    /* The whole path shows whether the session lies in an archive. */
    char *samples = find_samples(reading->path);
    char *folder = samples ? realpath(samples, NULL) : NULL;
    pd_members members = {0};
    bool done = (!folder || list_files(reading, folder, &members)) && read_members(reading, &members);
    pd_members_release(&members);
    free(folder);
    free(samples);
    return done;
}

const struct pd_format pd_format_oparchive = {.name = "oparchive",
                                              .probe = pd_looks_like_tar,
                                              .read = read_tar,
                                              .probe_directory = probe_directory,
                                              .read_directory = read_directory};
