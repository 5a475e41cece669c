/* A list of ids with a cost each, packed without loss so that thousands of runs fit in memory. A small count at an id
 * near the one before takes two bytes. A zeroed list is empty. */
#ifndef PD_PACKED_H
#define PD_PACKED_H

#include <stdbool.h>

#include "base/array.h"

struct pd_packed {
    uint8_t *bytes;
    size_t size;
};

/* The cost of row i is `i * stride` bytes after `costs`. Its id is `ids[i]`, or i if `ids` is NULL. Rows whose cost is
 * 0 are left out. The caller frees `bytes`. */
struct pd_packed pd_pack(const double *costs, size_t stride, const pd_id *ids, size_t count);

/* Set `packed`, and zero the rest. */
struct pd_unpacking {
    struct pd_packed packed;
    size_t offset;
    pd_id id;
    double cost;
};

/* Goes on to the next id and cost; false at the end. */
bool pd_unpack_next(struct pd_unpacking *unpacking);

#endif
