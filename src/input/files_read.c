#include "input/files_read.h"

#include <pthread.h>
#include <unistd.h>

#include "base/string_list.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Paths and not inodes, since a temporary file's inode may be reused once it is removed. */
static pd_string_list paths;

void pd_files_read_add(const char *path) {
    pthread_mutex_lock(&lock);
    pd_string_list_add(&paths, path);
    pthread_mutex_unlock(&lock);
}

void pd_files_read_remove(const char *path) {
    pthread_mutex_lock(&lock);
    for (size_t i = paths.count; i-- > 0;) {
        if (strcmp(paths.items[i], path) == 0) {
            free(paths.items[i]);
            paths.items[i] = paths.items[--paths.count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

char *pd_files_read_find(const struct stat *file) {
    char *found = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < paths.count && !found; i++) {
        const char *path = paths.items[i];
        struct stat status;
        bool exists = (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
        if (exists && status.st_dev == file->st_dev && status.st_ino == file->st_ino) {
            found = pd_text_copy(pd_text_of(path));
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}
