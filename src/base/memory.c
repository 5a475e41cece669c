#include "base/memory.h"

#include <stdio.h>
#include <unistd.h>

_Noreturn void pd_out_of_memory(void) {
    fputs("profdiff: out of memory\n", stderr);
    _exit(2);
}

void *pd_allocate(size_t count, size_t item_size) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items) {
        pd_out_of_memory();
    }
    return items;
}

void *pd_reallocate(void *items, size_t count, size_t item_size) {
    void *moved = reallocarray(items, count ? count : 1, item_size);
    if (!moved) {
        pd_out_of_memory();
    }
    return moved;
}
