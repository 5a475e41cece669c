/* gzip, zstd, xz and bzip2, as streams. Joined members read as one, and a wrong checksum is an error. */
#ifndef PD_DECOMPRESS_H
#define PD_DECOMPRESS_H

#include "input/stream.h"

/* `start` holds the bytes already taken from `packed`. If they open a compressed format, returns a stream of the
 * unpacked bytes, which takes over `packed` and copies `start`. Otherwise returns NULL. */
struct pd_stream *pd_decompress(struct pd_stream *packed, struct pd_text start);

#endif
