#include "base/files.h"

#include <dirent.h>
#include <unistd.h>

pd_string_list pd_list_directory(const char *directory) {
    pd_string_list names = {0};
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0) {
            pd_string_list_add(&names, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return names;
}

bool pd_close_durably(FILE *out) {
    bool written = fflush(out) == 0 && !ferror(out) && fsync(fileno(out)) == 0;
    return fclose(out) == 0 && written;
}

char *pd_temporary_pattern(void) {
    const char *parent = getenv("TMPDIR");
    return pd_path_in(parent && parent[0] ? parent : P_tmpdir, "profdiff-XXXXXX");
}
