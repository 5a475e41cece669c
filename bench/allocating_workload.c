/* Ten million allocations for heaptrack to record: 300 sizes from 16 stacks, each released some time later. */
#include <stdint.h>
#include <stdlib.h>

enum { ALLOCATIONS = 10000000, SLOTS = 200000, SIZES = 300, DEPTHS = 16 };

static void *slots[SLOTS];

static void *allocate_below(unsigned depth, size_t size) { // NOLINT(misc-no-recursion): each depth is a stack
    return depth ? allocate_below(depth - 1, size) : malloc(size);
}

int main(void) {
    uint64_t state = 1;
    for (int i = 0; i < ALLOCATIONS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        void **slot = &slots[(state >> 40) % SLOTS];
        free(*slot);
        *slot = allocate_below((state >> 20) % DEPTHS, 16 + (state >> 28) % SIZES);
    }
    return 0;
}
