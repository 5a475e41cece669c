#include "input/stream.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"

static atomic_uint_fast64_t bytes_read;

struct file_stream {
    struct pd_stream stream;
    int fd;
    bool is_range;
    uint64_t offset;
    uint64_t end;
};

struct memory_stream {
    struct pd_stream stream;
    struct pd_text rest;
};

static void free_plain(struct pd_stream *stream) {
    free(stream);
}

static ssize_t read_file(struct pd_stream *stream, char *into, size_t size, struct pd_error *error) {
    struct file_stream *file = (struct file_stream *)stream;
    if (size > file->end - file->offset) {
        size = file->end - file->offset;
    }
    ssize_t got;
    do {
        got = file->is_range ? pread(file->fd, into, size, (off_t)file->offset) : read(file->fd, into, size);
    } while (got < 0 && errno == EINTR);
    if (got < 0) {
        pd_error_set(error, "%s", strerror(errno));
        return -1;
    }
    file->offset += (uint64_t)got;
    atomic_fetch_add_explicit(&bytes_read, (uint64_t)got, memory_order_relaxed);
    return got;
}

static struct pd_stream *new_file_stream(int fd, bool is_range, uint64_t begin, uint64_t end) {
    struct file_stream *file = PD_NEW(struct file_stream, 1);
    *file = (struct file_stream){{.read = read_file, .free = free_plain}, fd, is_range, begin, end};
    return &file->stream;
}

struct pd_stream *pd_stream_of_fd(int fd) {
    return new_file_stream(fd, false, 0, UINT64_MAX);
}

struct pd_stream *pd_stream_of_range(int fd, uint64_t begin, uint64_t end) {
    return new_file_stream(fd, true, begin, end);
}

static ssize_t read_memory(struct pd_stream *stream, char *into, size_t size, struct pd_error *error) {
    (void)error;
    struct memory_stream *memory = (struct memory_stream *)stream;
    struct pd_text piece = pd_text_first(memory->rest, size);
    if (piece.size) {
        memcpy(into, piece.data, piece.size);
    }
    memory->rest = pd_text_after(memory->rest, piece.size);
    return (ssize_t)piece.size;
}

struct pd_stream *pd_stream_of_memory(struct pd_text bytes) {
    struct memory_stream *memory = PD_NEW(struct memory_stream, 1);
    *memory = (struct memory_stream){{.read = read_memory, .free = free_plain}, bytes};
    return &memory->stream;
}

uint64_t pd_stream_progress(void) {
    return atomic_load_explicit(&bytes_read, memory_order_relaxed);
}
