/* The same work on every run, spread over functions that are bound by different things. For false_alarms.py and
 * auto_runs.py. An argument gives `generate` that many percent more work, which changes no result. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 12, COUNT = 40000, SLOTS = 1 << 20 };

static uint32_t values[COUNT];
static uint32_t slots[SLOTS];
static char texts[COUNT][12];

static void generate(uint32_t state, int count) {
    for (int i = 0; i < count; i++) {
        for (int step = 0; step < 20; step++) {
            state = (state ^ state >> 15) * 2654435761U + 1;
        }
        values[i] = state;
    }
}

static void format(void) {
    for (int i = 0; i < COUNT; i++) {
        snprintf(texts[i], sizeof texts[i], "%u", values[i]);
    }
}

static uint32_t hash(const char *text) {
    uint32_t sum = 0;
    for (; *text; text++) {
        sum = sum * 31 + (uint32_t)*text;
    }
    return sum;
}

static void tally(void) {
    for (int i = 0; i < COUNT; i++) {
        uint32_t start = hash(texts[i]);
        for (uint32_t probe = 1; probe <= 8; probe++) {
            slots[start * probe % SLOTS]++;
        }
    }
}

static int compare(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static uint32_t common_divisors(void) {
    uint32_t sum = 0;
    for (int i = 1; i < COUNT; i++) {
        uint32_t a = values[i];
        for (uint32_t b = values[i - 1]; b;) {
            uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        sum += a;
    }
    return sum;
}

int main(int argc, char **argv) {
    long percent = argc > 1 ? strtol(argv[1], NULL, 10) % 101 : 0;
    uint32_t sum = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        generate(round, (int)(COUNT / 100 * percent));
        generate(round, COUNT);
        format();
        tally();
        sum += common_divisors();
        qsort(values, COUNT, sizeof values[0], compare);
    }
    printf("%u\n", sum + slots[1] + values[0]);
    return 0;
}
