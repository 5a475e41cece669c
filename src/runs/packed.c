/* A row is two varints: the step from the last id, and the cost. A cost that is no whole number above 0 is written as 0
 * and then as its eight bytes. */
#include "runs/packed.h"

#include <string.h>

enum { LONGEST_ROW = 5 + 9 };

static uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    return at;
}

static uint64_t take_varint(struct pd_unpacking *unpacking) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = unpacking->packed.bytes[unpacking->offset++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}

struct pd_packed pd_pack(const double *costs, size_t stride, const pd_id *ids, size_t count) {
    if (!count) {
        return (struct pd_packed){0};
    }
    uint8_t *bytes = pd_reallocate(NULL, count, LONGEST_ROW);
    uint8_t *at = bytes;
    pd_id last = 0;
    for (size_t row = 0; row < count; row++) {
        double cost = *(const double *)((const char *)costs + row * stride);
        if (cost == 0) {
            continue;
        }
        pd_id id = ids ? ids[row] : (pd_id)row;
        at = put_varint(at, id >= last ? (uint64_t)(id - last) << 1 : (uint64_t)(last - id) << 1 | 1);
        last = id;
        bool is_whole = cost > 0 && cost < 0x1p53 && cost == (double)(int64_t)cost;
        at = put_varint(at, is_whole ? (uint64_t)cost : 0);
        if (!is_whole) {
            at = mempcpy(at, &cost, sizeof cost);
        }
    }
    size_t size = (size_t)(at - bytes);
    return (struct pd_packed){pd_reallocate(bytes, size, 1), size};
}

bool pd_unpack_next(struct pd_unpacking *unpacking) {
    if (unpacking->offset == unpacking->packed.size) {
        return false;
    }
    uint64_t step = take_varint(unpacking);
    unpacking->id += step & 1 ? -(pd_id)(step >> 1) : (pd_id)(step >> 1);
    unpacking->cost = (double)take_varint(unpacking);
    if (unpacking->cost == 0) {
        memcpy(&unpacking->cost, unpacking->packed.bytes + unpacking->offset, sizeof unpacking->cost);
        unpacking->offset += sizeof unpacking->cost;
    }
    return true;
}
