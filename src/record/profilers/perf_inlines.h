/* Adds inlined functions to the stacks of `perf script --no-inline`. perf's own expansion waits for addr2line, and
 * loses a frame's module whenever DWARF and the symbol table name it differently, as they do the C library's snprintf.
 */
#ifndef PD_PERF_INLINES_H
#define PD_PERF_INLINES_H

#include "base/error.h"

/* Writes the text at `from`, with the inlined frames, to a new file. */
PD_MUST_CHECK bool pd_add_inlined_frames(const char *from, const char *to, struct pd_error *error);

#endif
