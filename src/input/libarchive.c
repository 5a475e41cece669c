#include "input/libarchive.h"

#include <pthread.h>

#include "base/library.h"
#include "base/memory.h"

#define LIST(name) {"archive_" #name, &pd_libarchive.name},

struct pd_libarchive pd_libarchive;

struct archive *pd_libarchive_new_reader(struct pd_error *error) {
    static const struct pd_library_function WANTED[] = {PD_LIBARCHIVE_FUNCTIONS(LIST)};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    pthread_mutex_lock(&lock);
    bool can_start = is_loaded =
        is_loaded || pd_library_load("libarchive.so.13", "libarchive13", WANTED, PD_COUNT_OF(WANTED), error);
    pthread_mutex_unlock(&lock);
    struct archive *archive = can_start ? pd_libarchive.read_new() : NULL;
    if (can_start && !archive) {
        pd_out_of_memory();
    }
    return archive;
}
