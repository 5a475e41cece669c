/* A stream of bytes from a file, from memory, or decompressed from another stream. */
#ifndef PD_STREAM_H
#define PD_STREAM_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

struct pd_stream {
    /* Returns the number of bytes read (at least 1), 0 at the end, or -1 with an error. */
    ssize_t (*read)(struct pd_stream *stream, char *into, size_t size, struct pd_error *error);
    void (*free)(struct pd_stream *stream);
    uint64_t packed_size; /* the compressed bytes taken in so far */
    bool cut_short;       /* set at the end if the compressed data stopped before its own end mark */
};

/* Neither closes `fd`. A range leaves the file's position alone, so that threads can share the descriptor. */
struct pd_stream *pd_stream_of_fd(int fd);
struct pd_stream *pd_stream_of_range(int fd, uint64_t begin, uint64_t end);

/* Borrows the bytes. */
struct pd_stream *pd_stream_of_memory(struct pd_text bytes);

/* Bytes read from files so far, by all threads; for showing progress. */
uint64_t pd_stream_progress(void);

#endif
