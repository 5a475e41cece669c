#include "symbols/memory_map.h"

#include <string.h>

static bool ends_by(const void *range, const void *address) {
    return ((const struct pd_mapped_range *)range)->end <= *(const uint64_t *)address;
}

void pd_memory_map_add(pd_memory_map *map, struct pd_mapped_range mapping) {
    if (mapping.start >= mapping.end) {
        return;
    }
    PD_RESERVE(*map, map->count + 2);
    size_t first = PD_COUNT_BEFORE(*map, ends_by, &mapping.start);
    size_t after = first;
    while (after < map->count && map->items[after].start < mapping.end) {
        after++;
    }
    struct pd_mapped_range pieces[3];
    size_t count = 0;
    if (first < after && map->items[first].start < mapping.start) {
        pieces[count] = map->items[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (first < after && map->items[after - 1].end > mapping.end) {
        const struct pd_mapped_range *last = &map->items[after - 1];
        pieces[count++] =
            (struct pd_mapped_range){mapping.end, last->end, pd_mapped_offset(last, mapping.end), last->module};
    }
    memmove(map->items + first + count, map->items + after, (map->count - after) * sizeof *pieces);
    memcpy(map->items + first, pieces, count * sizeof *pieces);
    map->count = map->count - (after - first) + count;
}

const struct pd_mapped_range *pd_memory_map_find(const pd_memory_map *map, uint64_t address) {
    size_t index = PD_COUNT_BEFORE(*map, ends_by, &address);
    return index < map->count && map->items[index].start <= address ? &map->items[index] : NULL;
}
