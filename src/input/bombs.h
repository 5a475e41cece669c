/* Stops decompression bombs: compressed data that needs far more time or memory than any real profile of its size. */
#ifndef PD_BOMBS_H
#define PD_BOMBS_H

#include "input/stream.h"

struct pd_bomb_guard {
    uint64_t unpacked_bytes;
    uint64_t blank_bytes; /* since the last block that held anything else */

    /* Returns the memory used for what has been read so far. May be NULL. */
    size_t (*memory_used)(const void *context);
    const void *context;
};

/* Call this for each `block` that comes out of `stream`. Fails if a limit in base/bounds.h is exceeded. */
bool pd_bomb_guard_admit(struct pd_bomb_guard *guard, const struct pd_stream *stream, struct pd_text block,
                         struct pd_error *error);

#endif
