/* What input may ask of the machine. docs/limits.md states each of these. */
#ifndef PD_BOUNDS_H
#define PD_BOUNDS_H

#include <stddef.h>

#define PD_MAX_LINE_BYTES ((size_t)64 << 20)
#define PD_MAX_STACK_DEPTH 1000000
#define PD_MAX_NESTING 250000 /* of JSON, XML, Erlang terms, marshal and PHP data */
#define PD_MAX_METRICS 256
#define PD_MAX_SPAN_OVERLAPS 4000000 /* pairs of timed spans on one thread that overlap only in part */

/* For formats that must be held whole, when the bytes come out of a compressed stream or an archive. */
#define PD_MAX_UNPACKED_BYTES ((size_t)1 << 30)

#endif
