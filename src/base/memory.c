#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

_Noreturn void pd_out_of_memory(void) {
    fputs("profdiff: out of memory\n", stderr);
    _exit(2);
}

/* Mapping, faulting and unmapping each array anew takes a third of a large comparison's time, so freed memory is kept
 * for the next one. */
void pd_memory_prepare(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
}

void pd_memory_prefer_small(void) {
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
}

void pd_prefer_huge_pages(void *block, size_t size) {
    enum { LARGE = 4 << 20 };
    if (size >= LARGE) {
        /* The advice must cover the block's whole mapping, or it splits and realloc can no longer move it. */
        size_t lead = (uintptr_t)block % (size_t)getpagesize();
        madvise((char *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
    }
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
