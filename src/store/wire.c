#include "store/wire.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include "base/bytes.h"

void pd_wire_put_count(pd_buffer *into, uint64_t count) {
    for (; count >= 0x80; count >>= 7) {
        PD_PUSH(*into, (char)(count | 0x80));
    }
    PD_PUSH(*into, (char)count);
}

void pd_wire_put_u64(pd_buffer *into, uint64_t number) {
    number = htole64(number);
    pd_buffer_add(into, (struct pd_text){(const char *)&number, sizeof number});
}

void pd_wire_put_double(pd_buffer *into, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    pd_wire_put_u64(into, bits);
}

void pd_wire_put_text(pd_buffer *into, struct pd_text text) {
    pd_wire_put_count(into, text.size);
    pd_buffer_add(into, text);
}

struct pd_text pd_wire_bytes(struct pd_wire *wire, uint64_t size) {
    wire->is_short |= size > wire->rest.size;
    struct pd_text bytes = pd_text_first(wire->rest, wire->is_short ? 0 : size);
    wire->rest = pd_text_after(wire->rest, bytes.size);
    return bytes;
}

uint64_t pd_wire_count(struct pd_wire *wire) {
    uint64_t count = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        struct pd_text byte = pd_wire_bytes(wire, 1);
        if (!byte.size) {
            return 0;
        }
        count |= (uint64_t)(byte.data[0] & 0x7f) << shift;
        if (!(byte.data[0] & 0x80)) {
            break;
        }
    }
    return count;
}

uint64_t pd_wire_u64(struct pd_wire *wire) {
    struct pd_text bytes = pd_wire_bytes(wire, sizeof(uint64_t));
    return bytes.size ? pd_load_little(bytes.data, sizeof(uint64_t)) : 0;
}

double pd_wire_double(struct pd_wire *wire) {
    uint64_t bits = pd_wire_u64(wire);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

struct pd_text pd_wire_text(struct pd_wire *wire) {
    return pd_wire_bytes(wire, pd_wire_count(wire));
}

uint64_t pd_wire_hash(struct pd_text bytes) {
    return XXH3_64bits(bytes.size ? bytes.data : "", bytes.size);
}

void pd_wire_compress(pd_buffer *into, struct pd_text bytes) {
    PD_RESERVE(*into, ZSTD_compressBound(bytes.size));
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) {
        pd_out_of_memory();
    }
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    into->count = ZSTD_compress2(context, into->items, into->capacity, bytes.data, bytes.size);
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(into->count)) {
        pd_out_of_memory();
    }
}

bool pd_wire_decompress(pd_buffer *into, struct pd_text packed) {
    /* No zstd block expands by more than this, so a damaged size cannot exhaust the memory. */
    enum { MOST_EXPANSION = 1 << 15 };
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.size);
    into->count = 0;
    if (size / MOST_EXPANSION > packed.size) {
        return false;
    }
    PD_RESERVE(*into, size);
    bool is_whole = ZSTD_decompress(into->items, size, packed.data, packed.size) == size;
    into->count = is_whole ? size : 0;
    return is_whole;
}
