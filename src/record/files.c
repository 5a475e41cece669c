#include "record/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "input/files_read.h"
#include "output/export/gzip.h"

enum { CHUNK_BYTES = 64 << 10, MOST_OPEN_DIRECTORIES = 32 };

char *pd_scratch_new(struct pd_error *error) {
    char *pattern = pd_temporary_pattern();
    char *path = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!path) {
        pd_error_set(error, "cannot make a temporary directory in %.*s: %s; set TMPDIR",
                     (int)(strrchr(pattern, '/') - pattern), pattern, strerror(errno));
    }
    free(pattern);
    return path;
}

/* Builds leave read-only directories, such as Go's module cache. */
static int unlock_directory(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)place;
    if (type == FTW_D || type == FTW_DNR) {
        chmod(path, status->st_mode | S_IRWXU);
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void pd_remove_tree(const char *path) {
    if (path) {
        nftw(path, unlock_directory, MOST_OPEN_DIRECTORIES, FTW_PHYS | FTW_MOUNT);
        nftw(path, remove_entry, MOST_OPEN_DIRECTORIES, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
        remove(path);
    }
}

char *pd_offer_code(struct pd_text code, struct pd_error *error) {
    int fd = memfd_create(PD_OFFERED_CODE_NAME, MFD_CLOEXEC);
    if (fd < 0 || write(fd, code.data, code.size) != (ssize_t)code.size) {
        pd_error_set(error, "cannot make a file in memory: %s", strerror(errno));
        return NULL;
    }
    return pd_format("/proc/%d/fd/%d", getpid(), fd);
}

bool pd_disk_is_full(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks > 0 && (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0;
}

bool pd_copy_file(const char *path, FILE *out, bool as_gzip) {
    FILE *in = fopen(path, "rbe");
    if (!in) {
        return false;
    }
    struct pd_gzip *gzip = as_gzip ? pd_gzip_start(out) : NULL;
    char chunk[CHUNK_BYTES];
    for (size_t size; !ferror(out) && (size = fread(chunk, 1, sizeof chunk, in));) {
        if (gzip) {
            pd_gzip_write(gzip, (struct pd_text){chunk, size});
        } else {
            fwrite(chunk, 1, size, out);
        }
    }
    if (gzip) {
        pd_gzip_finish(gzip);
    }
    bool was_read = !ferror(in);
    fclose(in);
    return was_read;
}

char *pd_hash_file(const char *path) {
    FILE *in = fopen(path, "rbe");
    if (!in) {
        return NULL;
    }
    pd_files_read_add(path);
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    char chunk[CHUNK_BYTES];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, in));) {
        XXH3_64bits_update(&state, chunk, size);
    }
    fclose(in);
    return pd_format("%016llx", (unsigned long long)XXH3_64bits_digest(&state));
}

struct pd_text pd_read_small_file(const char *path, pd_buffer *into) {
    into->count = 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        char bytes[4096];
        for (ssize_t size; (size = read(fd, bytes, sizeof bytes)) > 0;) {
            pd_buffer_add(into, (struct pd_text){bytes, (size_t)size});
        }
        close(fd);
    }
    return pd_buffer_text(into);
}
