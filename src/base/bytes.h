/* Reads integers from binary data, at any alignment. The caller must check that there are enough bytes. */
#ifndef PD_BYTES_H
#define PD_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* `size` is 1 to 8. */
static inline uint64_t pd_load(const char *bytes, size_t size, bool is_big_endian) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return is_big_endian ? be64toh(value) >> (64 - 8 * size) : le64toh(value);
}

static inline uint64_t pd_load_little(const char *bytes, size_t size) {
    return pd_load(bytes, size, false);
}

#endif
