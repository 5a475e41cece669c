/* The binary encoding of stored data. It is ClickHouse's RowBinary, so the server's answers need no conversion.
 * Integers and doubles are little-endian. A text or a list is preceded by its length in LEB128. */
#ifndef PD_STORE_WIRE_H
#define PD_STORE_WIRE_H

#include <stdint.h>

#include "base/buffer.h"

void pd_wire_put_count(pd_buffer *into, uint64_t count);
void pd_wire_put_u64(pd_buffer *into, uint64_t number);
void pd_wire_put_double(pd_buffer *into, double number);
void pd_wire_put_text(pd_buffer *into, struct pd_text text);

/* Taking more than is left gives zeros and sets `is_short`, so one check at the end will do. */
struct pd_wire {
    struct pd_text rest;
    bool is_short;
};

struct pd_text pd_wire_bytes(struct pd_wire *wire, uint64_t size);
uint64_t pd_wire_count(struct pd_wire *wire);
uint64_t pd_wire_u64(struct pd_wire *wire);
double pd_wire_double(struct pd_wire *wire);
struct pd_text pd_wire_text(struct pd_wire *wire);

/* The 64-bit XXH3 hash. It must not change, since stored data contains it. */
uint64_t pd_wire_hash(struct pd_text bytes);

/* Compression with zstd. Both replace the buffer's content; the second fails on damaged bytes. */
void pd_wire_compress(pd_buffer *into, struct pd_text bytes);
PD_MUST_CHECK bool pd_wire_decompress(pd_buffer *into, struct pd_text packed);

#endif
