/* What input may ask of the machine. docs/limits.md states each of these. */
#ifndef PD_BOUNDS_H
#define PD_BOUNDS_H

#include <stddef.h>
#include <stdint.h>

#define PD_MAX_LINE_BYTES ((size_t)64 << 20)
#define PD_MAX_STACK_DEPTH 1000000
#define PD_MAX_NESTING 250000 /* of JSON, XML, marshal and PHP data */
#define PD_MAX_METRICS 256

/* Pairs of timed spans on one thread that overlap only in part. Each can make a stack. */
#define PD_ANY_SPAN_OVERLAPS 4000000
#define PD_MAX_OVERLAPS_PER_SPAN 250 /* on average, past that number */
#define PD_MAX_SPAN_OVERLAPS 64000000

/* For formats that must be held whole, when the bytes come out of a compressed stream or an archive. */
#define PD_MAX_UNPACKED_BYTES ((size_t)1 << 30)

/* For any compressed stream. The ratios are to its packed size, and hold only past the given number of bytes. */
#define PD_MAX_UNPACKED_BLANKS ((size_t)64 << 20)
#define PD_MAX_EXPANSION 1000
#define PD_ANY_EXPANSION_BYTES ((uint64_t)2 << 30)
#define PD_MAX_MEMORY_RATIO 100
#define PD_ANY_MEMORY_RATIO_BYTES ((size_t)512 << 20)

/* For converting to a format that spells out each stack, whose size can be the square of the input's. */
#define PD_MAX_WRITTEN_FRAMES 1000000000

#endif
