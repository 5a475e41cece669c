/* The program behind the example profiles. Built with -DHEAD, it hashes more while loading its index, has lost
 * legacy_check, and calls tokenize by the name scan. examples/README.md says how the profiles are recorded. */
#include <stdint.h>
#include <stdio.h>

#ifdef HEAD
#define tokenize scan
enum { HASHES_PER_LOAD = 70, HASHES_PER_QUERY = 36 };
#else
enum { HASHES_PER_LOAD = 10, HASHES_PER_QUERY = 30 };
#endif

static uint64_t state = 1;

#define SPEND(units)                                                                                                   \
    for (int step = 0; step < (units)*1000; step++) {                                                                  \
        state = state * 6364136223846793005U + 1442695040888963407U;                                                   \
    }

static void hash(int count) {
    SPEND(count);
}

static void tokenize(void) {
    SPEND(50);
}

static void read_file(void) {
    SPEND(25);
}

#ifndef HEAD
static void legacy_check(void) {
    SPEND(20);
}
#endif

static void insert(void) {
    SPEND(35);
}

static void load_index(void) {
    read_file();
    tokenize();
    hash(HASHES_PER_LOAD);
    insert();
}

static void rank(void) {
    SPEND(40);
}

static void intersect(void) {
    SPEND(30);
}

static void query(void) {
#ifndef HEAD
    legacy_check();
#endif
    hash(HASHES_PER_QUERY);
    intersect();
    rank();
}

static void escape(void) {
    SPEND(20);
}

static void layout(void) {
    SPEND(30);
}

static void render(void) {
    SPEND(45);
    escape();
    layout();
}

int main(void) {
    for (int round = 0; round < 3000; round++) {
        load_index();
        query();
        render();
    }
    return printf("%llu\n", (unsigned long long)state) < 0;
}
