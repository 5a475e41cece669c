#include "base/array.h"

#include <string.h>

void *pd_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = wanted > doubled ? wanted : doubled;
    return pd_reallocate(items, *capacity, item_size);
}

void pd_array_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size) {
    if (wanted > *count) {
        memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
        *count = wanted;
    }
}

pd_id *pd_ids_new(size_t count) {
    pd_id *ids = pd_reallocate(NULL, count, sizeof *ids);
    memset(ids, 0xff, count * sizeof *ids);
    return ids;
}

void pd_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *, void *),
             const void *context) {
    if (count > 1) {
        qsort_r(items, count, item_size, compare, (void *)context);
    }
}

void pd_ids_reverse(pd_id *ids, size_t count) {
    for (size_t low = 0; 2 * low + 1 < count; low++) {
        pd_id swapped = ids[low];
        ids[low] = ids[count - 1 - low];
        ids[count - 1 - low] = swapped;
    }
}

static int ascending(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(*(const double *)left, *(const double *)right);
}

void pd_sort_doubles(pd_doubles *values) {
    pd_sort(values->items, values->count, sizeof(double), ascending, NULL);
}
