#include "record/checkout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/git.h"
#include "base/process.h"
#include "record/files.h"
#include "recording/manifest.h"

enum { PROBED_BYTES = 8000 }; /* as many as git reads to detect a binary file */

static bool is_binary(const char *path) {
    char start[PROBED_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0) {
        return false;
    }
    ssize_t size = read(fd, start, sizeof start);
    close(fd);
    return size > 0 && memchr(start, 0, (size_t)size);
}

/* The path of the recording or store that the file belongs to; else empty. */
static struct pd_text own_output_of(const char *root, struct pd_text path) {
    struct pd_text name = pd_text_basename(path);
    if (pd_text_starts(name, ".profdiff.")) {
        return path;
    }
    if (!pd_text_is(name, PD_MANIFEST_NAME) && !pd_text_starts(name, "run-")) {
        return (struct pd_text){0};
    }
    struct pd_text folder = pd_path_directory(path);
    char *directory = pd_format("%s/%.*s", root, (int)folder.size, folder.data);
    folder.size = pd_is_recording(directory) ? folder.size : 0;
    free(directory);
    return folder;
}

/* `XY PATH`, where `??` marks a file that is not tracked. */
static void note_change(struct pd_checkout *checkout, struct pd_text entry) {
    struct pd_text path = pd_text_after(entry, strlen("XY "));
    struct pd_text output = own_output_of(checkout->root, path);
    if (output.size) {
        if (!checkout->own_outputs.count || !pd_text_is(output, PD_LAST(checkout->own_outputs))) {
            PD_PUSH(checkout->own_outputs, pd_text_copy(output));
        }
    } else if (!pd_text_starts(entry, "??")) {
        checkout->has_edits = true;
    } else {
        char *whole = pd_path_in(checkout->root, path.data);
        if (is_binary(whole)) {
            pd_string_list_add(&checkout->new_binaries, path.data);
        } else {
            checkout->has_new_text = true;
        }
        free(whole);
    }
}

struct pd_checkout pd_checkout_read(void) {
    struct pd_error ignored;
    struct pd_checkout checkout = {.root = pd_git_answer(PD_GIT("rev-parse", "--show-toplevel"), &ignored)};
    if (checkout.root) {
        checkout.commit = pd_git_answer(PD_GIT("rev-parse", "--quiet", "--verify", "HEAD"), &ignored);
    }
    if (!checkout.commit) {
        return checkout;
    }
    pd_buffer changes = {0};
    struct pd_process_plan status = {
        PD_GIT("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")};
    checkout.has_edits = pd_process_capture(status, &changes, &ignored) != 0;
    const char *entries = pd_buffer_string(&changes);
    for (size_t at = 0; at < changes.count; at += strlen(entries + at) + 1) {
        note_change(&checkout, pd_text_of(entries + at));
    }
    PD_RELEASE(changes);
    return checkout;
}

void pd_checkout_release(struct pd_checkout *checkout) {
    free(checkout->root);
    free(checkout->commit);
    pd_string_list_release(&checkout->new_binaries);
    pd_string_list_release(&checkout->own_outputs);
}

/* The copy keeps the index's modification time, since git trusts an entry only if the file is older than the index. */
static bool copy_index(const char *copy, struct pd_error *error) {
    char *path = pd_git_answer(PD_GIT("rev-parse", "--git-path", "index"), error);
    struct stat status;
    bool done = path != NULL;
    if (path && stat(path, &status) == 0) {
        FILE *out = fopen(copy, "wxe");
        done = out && pd_copy_file(path, out, false);
        done &= out && pd_close_durably(out);
        done = (done && utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_atim, status.st_mtim}, 0) == 0) ||
               pd_fail(error, "cannot copy %s to %s: %s", path, copy, strerror(errno));
    }
    free(path);
    return done;
}

/* Runs git with `variable`, a GIT_INDEX_FILE=... setting, and returns its output as pd_git_answer does. Releases
 * `words`. */
static char *ask_with_index(const char *variable, pd_string_list *words, struct pd_error *error) {
    pd_string_list command = {0};
    PD_ADD_STRINGS(&command, "env", variable, "GIT_AUTHOR_NAME=profdiff",
                   "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_DATE=@0 +0000", "GIT_COMMITTER_NAME=profdiff",
                   "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_DATE=@0 +0000", "git", "-c", "core.hooksPath=/dev/null", "-c",
                   "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "advice.addEmbeddedRepo=false");
    pd_string_list_add_from(&command, words, 0);
    char *answer = pd_git_answer(pd_string_list_terminated(&command), error);
    pd_string_list_release(&command);
    pd_string_list_release(words);
    *words = (pd_string_list){0};
    return answer;
}

static char *write_tree(const struct pd_checkout *checkout, const char *variable, struct pd_error *error) {
    pd_string_list words = {0};
    PD_ADD_STRINGS(&words, "add", "--all", "--", ":/");
    PD_EACH (output, checkout->own_outputs) {
        PD_PUSH(words, pd_format(":(top,literal,exclude)%s", *output));
    }
    char *added = ask_with_index(variable, &words, error);
    if (!added) {
        return NULL;
    }
    free(added);
    pd_string_list_add(&words, "write-tree");
    return ask_with_index(variable, &words, error);
}

char *pd_checkout_snapshot(const struct pd_checkout *checkout, const char *scratch, struct pd_error *error) {
    if (!checkout->has_edits && !checkout->has_new_text && !checkout->new_binaries.count) {
        return pd_text_copy(pd_text_of(checkout->commit));
    }
    char *index = pd_path_in(scratch, "index");
    char *variable = pd_format("GIT_INDEX_FILE=%s", index);
    char *tree = copy_index(index, error) ? write_tree(checkout, variable, error) : NULL;
    char *commit = NULL;
    if (tree) {
        pd_string_list words = {0};
        PD_ADD_STRINGS(&words, "commit-tree", "-p", checkout->commit, "-m", "Uncommitted changes", tree);
        commit = ask_with_index(variable, &words, error);
    }
    free(index);
    free(variable);
    free(tree);
    return commit;
}

void pd_checkout_backdate_binaries(const struct pd_checkout *checkout, const char *root) {
    /* Not 0, because make and ninja take that time to mean that the file is missing. */
    const struct timespec long_ago[] = {{.tv_sec = 86400}, {.tv_sec = 86400}};
    PD_EACH (name, checkout->new_binaries) {
        char *path = pd_path_in(root, *name);
        utimensat(AT_FDCWD, path, long_ago, AT_SYMLINK_NOFOLLOW);
        free(path);
    }
}
