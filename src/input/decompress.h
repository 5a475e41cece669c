/* Decompresses gzip, zstd, xz and bzip2 streams. Concatenated streams are read as one. A wrong checksum is an error. */
#ifndef PD_DECOMPRESS_H
#define PD_DECOMPRESS_H

#include "input/stream.h"

/* `start` is the bytes that were already read from `packed`. If they begin a compressed format, returns a stream of the
 * decompressed bytes, which owns `packed` and copies `start`. Otherwise returns NULL. */
struct pd_stream *pd_decompress(struct pd_stream *packed, struct pd_text start);

#endif
