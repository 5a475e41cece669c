/* Finds chunks in a file by their headers. */
#ifndef PD_JFR_HEADER_H
#define PD_JFR_HEADER_H

#include "formats/jfr/chunk.h"

enum pd_jfr_outcome {
    PD_JFR_WHOLE,   /* the chunk is complete, and reading goes on */
    PD_JFR_ENDED,   /* nothing more can be read; there is a warning unless the file ended properly */
    PD_JFR_REFUSED, /* there is an error */
};

bool pd_jfr_starts_chunk(struct pd_text start);

/* Takes the next chunk from the source of `chunk->reading`, and sets its header and body. */
enum pd_jfr_outcome pd_jfr_take_chunk(struct pd_jfr_chunk *chunk);

/* The size that the header at `offset` of a plain file states, or 0 if no header is there. */
uint64_t pd_jfr_chunk_size_at(int fd, uint64_t offset);

#endif
