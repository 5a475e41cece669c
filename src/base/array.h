/* Growable arrays. A zeroed one is empty. Growth moves the items, so keep indices, not pointers, across it.
 * The macros evaluate `array` more than once. */
#ifndef PD_ARRAY_H
#define PD_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

/* An index into one of the model's tables. */
typedef uint32_t pd_id;
#define PD_NONE UINT32_MAX

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be put in parentheses.
#define PD_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

/* Loops with `item` pointing at each item in turn. The array must not grow meanwhile. */
#define PD_EACH(item, array)                                                                                           \
    for (__typeof__(*(array).items) *item = (array).items; item && item != (array).items + (array).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef PD_ARRAY(pd_id) pd_ids;
typedef PD_ARRAY(double) pd_doubles;

#define PD_RESERVE(array, wanted)                                                                                      \
    ((wanted) > (array).capacity || !(array).items                                                                     \
         ? (void)((array).items = (__typeof__((array).items))pd_array_grow((array).items, &(array).capacity, (wanted), \
                                                                           sizeof *(array).items))                     \
         : (void)0)

#define PD_PUSH(array, ...)                                                                                            \
    (PD_RESERVE(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

/* Lengthens the array to at least `wanted` items; the new ones are zeroed. */
#define PD_EXTEND(array, wanted)                                                                                       \
    (PD_RESERVE(array, wanted), pd_array_zero_up_to((array).items, &(array).count, (wanted), sizeof *(array).items))

/* Frees the unused capacity. */
#define PD_SHRINK(array)                                                                                               \
    ((array).items = (__typeof__((array).items))pd_reallocate((array).items, (array).count, sizeof *(array).items),    \
     (void)((array).capacity = (array).count))

#define PD_LAST(array) ((array).items[(array).count - 1])
#define PD_RELEASE(array) (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

__attribute__((returns_nonnull)) void *pd_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
void pd_array_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size);

/* `count` ids, all PD_NONE. The caller frees them. */
__attribute__((returns_nonnull)) pd_id *pd_ids_new(size_t count);

void pd_ids_reverse(pd_id *ids, size_t count);

/* qsort_r that accepts an empty array. */
void pd_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *, void *),
             const void *context);

/* From the smallest up. */
void pd_sort_doubles(pd_doubles *values);

/* Binary search: the number of items for which `is_before(item, key)` holds. The array must have those items first. */
static inline size_t pd_count_before(const void *items, size_t count, size_t item_size,
                                     bool (*is_before)(const void *item, const void *key), const void *key) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (is_before((const char *)items + middle * item_size, key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

#define PD_COUNT_BEFORE(array, is_before, key)                                                                         \
    pd_count_before((array).items, (array).count, sizeof *(array).items, is_before, key)

/* -1, 0 or 1, for comparison functions. */
#define PD_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
