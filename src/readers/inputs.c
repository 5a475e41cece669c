#include "readers/inputs.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "readers/read.h"

/* Binaries lie beside profiles to give them symbols. */
static bool is_binary(const char *path) {
    char magic[SELFMAG];
    FILE *file = fopen(path, "rb");
    bool matches = file && fread(magic, 1, SELFMAG, file) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (file) {
        fclose(file);
    }
    return matches;
}

static bool may_be_profile(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true; /* reading it will tell what is wrong */
    }
    return S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && !is_binary(path));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_directory(pd_inputs *inputs, const char *directory, struct pd_error *error) {
    struct dirent **entries;
    int count = scandir(directory, &entries, is_visible, versionsort);
    if (count < 0) {
        return pd_fail(error, "%s: cannot list the directory: %s", directory, strerror(errno));
    }
    size_t before = inputs->count;
    for (int i = 0; i < count; i++) {
        char *path =
            pd_format("%s%s%s", directory, pd_text_ends(pd_text_of(directory), "/") ? "" : "/", entries[i]->d_name);
        if (may_be_profile(path)) {
            PD_PUSH(*inputs, (struct pd_input){.path = path, .is_optional = true});
        } else {
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return inputs->count > before || pd_fail(error, "%s: the directory holds no profiles", directory);
}

bool pd_inputs_add(pd_inputs *inputs, const char *operand, struct pd_error *error) {
    struct pd_text path = pd_text_of(operand);
    bool is_archive = access(operand, F_OK) != 0 && pd_text_drop_prefix(&path, "archive:");
    struct stat status;
    if (!is_archive && strcmp(operand, "-") != 0 && stat(operand, &status) == 0 && S_ISDIR(status.st_mode) &&
        !pd_is_one_run(operand)) {
        return add_directory(inputs, operand, error);
    }
    PD_PUSH(*inputs, (struct pd_input){.path = pd_text_copy(path)});
    return true;
}

void pd_inputs_release(pd_inputs *inputs) {
    PD_EACH (input, *inputs) {
        free(input->path);
    }
    PD_RELEASE(*inputs);
}
