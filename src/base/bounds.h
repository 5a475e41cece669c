/* Limits on the time and memory that an input can demand. docs/limits.md lists them for users. */
#ifndef PD_BOUNDS_H
#define PD_BOUNDS_H

#include <stddef.h>
#include <stdint.h>

#define PD_MAX_LINE_BYTES ((size_t)64 << 20)
#define PD_MAX_STACK_DEPTH 1000000
#define PD_MAX_NESTING 250000 /* of JSON, XML, marshal and PHP data */
#define PD_MAX_METRICS 256

/* Limits on pairs of timed spans on one thread that overlap without nesting. Each such pair can create a stack. The
 * first number of pairs is always allowed. */
#define PD_ANY_SPAN_OVERLAPS 4000000
#define PD_MAX_OVERLAPS_PER_SPAN 250 /* on average, once there are more pairs than that */
#define PD_MAX_SPAN_OVERLAPS 64000000

/* For formats that must be in memory all at once, if the bytes come from a compressed stream or an archive. */
#define PD_MAX_UNPACKED_BYTES ((size_t)1 << 30)

/* For any compressed stream. The ratios are relative to its compressed size. Each applies only above the PD_ANY_ size
 * that follows it. */
#define PD_MAX_UNPACKED_BLANKS ((size_t)64 << 20)
#define PD_MAX_EXPANSION 1000
#define PD_ANY_EXPANSION_BYTES ((uint64_t)2 << 30)
#define PD_MAX_MEMORY_RATIO 100
#define PD_ANY_MEMORY_RATIO_BYTES ((size_t)512 << 20)

/* For converting to a format that writes out each stack in full. The output can be quadratic in the size of the
 * input. */
#define PD_MAX_WRITTEN_FRAMES 1000000000

#endif
