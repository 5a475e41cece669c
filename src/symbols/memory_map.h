/* Which module lies where in one process. A zeroed map is empty, and PD_RELEASE frees it. */
#ifndef PD_MEMORY_MAP_H
#define PD_MEMORY_MAP_H

#include "base/array.h"

struct pd_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* the offset in the module that `start` maps to */
    pd_id module;
};

/* In order, and without overlap. */
typedef PD_ARRAY(struct pd_mapping) pd_memory_map;

/* As with mmap, the new range replaces what it overlaps. */
void pd_memory_map_add(pd_memory_map *map, struct pd_mapping mapping);

/* NULL if nothing is mapped there. */
const struct pd_mapping *pd_memory_map_find(const pd_memory_map *map, uint64_t address);

static inline uint64_t pd_mapping_offset(const struct pd_mapping *mapping, uint64_t address) {
    return address - mapping->start + mapping->offset;
}

#endif
