/* Which module lies where in one process. A zeroed map is empty, and PD_RELEASE frees it. */
#ifndef PD_MEMORY_MAP_H
#define PD_MEMORY_MAP_H

#include "base/array.h"

struct pd_mapped_range {
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* the offset in the module that `start` maps to */
    pd_id module;
};

/* In order, and without overlap. */
typedef PD_ARRAY(struct pd_mapped_range) pd_memory_map;

/* As with mmap, the new range replaces what it overlaps. */
void pd_memory_map_add(pd_memory_map *map, struct pd_mapped_range mapping);

/* NULL if nothing is mapped there. */
const struct pd_mapped_range *pd_memory_map_find(const pd_memory_map *map, uint64_t address);

static inline uint64_t pd_mapped_offset(const struct pd_mapped_range *mapping, uint64_t address) {
    return address - mapping->start + mapping->offset;
}

#endif
