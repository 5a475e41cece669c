/* Allocation that cannot fail: exhausted memory ends the program with status 2, here and nowhere else.
 * A length that comes from a file must be checked against the bytes that are left before it gets here. */
#ifndef PD_MEMORY_H
#define PD_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

/* Zeroed, and never NULL, even for no items. Release with free(). */
__attribute__((returns_nonnull, malloc)) void *pd_allocate(size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *pd_reallocate(void *items, size_t count, size_t item_size);

#define PD_NEW(type, count) ((type *)pd_allocate((count), sizeof(type)))
#define PD_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Asks the kernel to use huge pages for a large block, since a page fault for every 4 KiB can cost more than the work
 * on the block. pd_allocate and pd_reallocate do this themselves. */
void pd_prefer_huge_pages(void *block, size_t size);

/* Tunes malloc for a short-lived process that uses large arrays. Call it first. */
void pd_memory_prepare(void);

/* For work with many passes. From now on, large blocks return to the system when they are freed, which is slower. */
void pd_memory_prefer_small(void);

__attribute__((noreturn)) void pd_out_of_memory(void);

#endif
