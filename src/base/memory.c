#include "base/memory.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

_Noreturn void pd_out_of_memory(void) {
    fputs("profdiff: out of memory\n", stderr);
    _exit(2);
}

enum { MEGABYTE = 1 << 20 };

/* malloc gives a block of this size or more a mapping of its own. Smaller ones lie side by side in its heaps. */
enum { MAPPED_SIZE = 32 * MEGABYTE };

static bool prefers_small;

/* Mapping, faulting and unmapping each array anew takes a third of a large comparison's time, so freed memory is kept
 * for the next one. Heaps grow in large steps, since a huge page must lie wholly within one. */
void pd_memory_prepare(void) {
    mallopt(M_MMAP_THRESHOLD, MAPPED_SIZE);
    mallopt(M_TRIM_THRESHOLD, 256 * MEGABYTE);
    mallopt(M_TOP_PAD, 32 * MEGABYTE);
}

void pd_memory_prefer_small(void) {
    prefers_small = true;
    mallopt(M_MMAP_THRESHOLD, MEGABYTE);
    mallopt(M_TOP_PAD, 16 * MEGABYTE);
}

void pd_prefer_huge_pages(void *block, size_t size) {
    enum { LARGE = 4 * MEGABYTE, LARGE_IN_HEAP = MEGABYTE / 2, AHEAD = 8 * MEGABYTE };
    bool is_in_heap = !prefers_small && size < MAPPED_SIZE;
    if (size < (is_in_heap ? LARGE_IN_HEAP : LARGE)) {
        return;
    }
    /* A huge page can only come where nothing has been touched yet, so in a heap the advice also covers the blocks that
     * will follow. A block's own mapping must be covered exactly, or it splits and realloc can no longer move it. */
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - lead, lead + malloc_usable_size(block) + (is_in_heap ? AHEAD : 0), MADV_HUGEPAGE);
}

void *pd_allocate(size_t count, size_t item_size) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items) {
        pd_out_of_memory();
    }
    pd_prefer_huge_pages(items, count * item_size);
    return items;
}

void *pd_reallocate(void *items, size_t count, size_t item_size) {
    void *moved = reallocarray(items, count ? count : 1, item_size);
    if (!moved) {
        pd_out_of_memory();
    }
    pd_prefer_huge_pages(moved, count * item_size);
    return moved;
}
