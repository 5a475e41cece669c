#include "input/scan.h"

#include <stdint.h>
#include <stdlib.h>

/* Each vector form passes over whole blocks only, and says where the portable code is to go on. */
#ifdef __x86_64__
#include <immintrin.h>

static bool has_vectors;

__attribute__((constructor)) static void look_for_vectors(void) {
    __builtin_cpu_init();
    has_vectors = __builtin_cpu_supports("avx2") && !getenv("PROFDIFF_PORTABLE");
}

enum { BLOCK_SIZE = 64 };

__attribute__((target("avx2"))) static __m256i load(const char *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

/* One bit for each byte of the block that equals its counterpart in `first` and `second`. */
__attribute__((target("avx2"))) static uint64_t equal_bytes(const char *block, __m256i first, __m256i second) {
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(block), first));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(block + sizeof(__m256i)), second));
    return high << 32 | low;
}

__attribute__((target("avx2"))) static size_t pass_shared(const char *a, const char *b, size_t size) {
    size_t at = 0;
    for (; at + BLOCK_SIZE <= size; at += BLOCK_SIZE) {
        uint64_t differing = ~equal_bytes(a + at, load(b + at), load(b + at + sizeof(__m256i)));
        if (differing) {
            return at + (size_t)__builtin_ctzll(differing);
        }
    }
    return at;
}

__attribute__((target("avx2,popcnt"))) static size_t pass_full_lines(struct pd_text text, size_t *feed_count) {
    __m256i feed = _mm256_set1_epi8('\n');
    size_t at = 0;
    size_t count = 0;
    for (; at + BLOCK_SIZE < text.size; at += BLOCK_SIZE) {
        uint64_t feeds = equal_bytes(text.data + at, feed, feed);
        uint64_t before_feeds = feeds >> 1 | (uint64_t)(text.data[at + BLOCK_SIZE] == '\n') << (BLOCK_SIZE - 1);
        if (feeds & before_feeds) {
            break;
        }
        count += (size_t)__builtin_popcountll(feeds);
    }
    *feed_count = count;
    return at;
}

#define WITH_VECTORS(scan) (has_vectors ? (scan) : 0)
#else
#define WITH_VECTORS(scan) 0
#endif

size_t pd_shared_prefix(struct pd_text a, struct pd_text b) {
    size_t limit = a.size < b.size ? a.size : b.size;
    size_t size = WITH_VECTORS(pass_shared(a.data, b.data, limit));
    while (size + sizeof(uint64_t) <= limit && memcmp(a.data + size, b.data + size, sizeof(uint64_t)) == 0) {
        size += sizeof(uint64_t);
    }
    while (size < limit && a.data[size] == b.data[size]) {
        size++;
    }
    return size;
}

size_t pd_find_empty_line(struct pd_text text, size_t *line_count) {
    *line_count = 0;
    for (size_t at = WITH_VECTORS(pass_full_lines(text, line_count)); at < text.size;) {
        const char *feed = memchr(text.data + at, '\n', text.size - at);
        at = feed ? (size_t)(feed - text.data) + 1 : text.size;
        ++*line_count;
        if (at < text.size && text.data[at] == '\n') {
            return at;
        }
    }
    return text.size;
}
