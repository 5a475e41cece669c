/* Adds inlined functions, files and lines to the stacks of `perf script --no-inline`, so that the saved text needs no
 * binaries later. perf can expand inlining itself, but it waits for addr2line. It also loses a frame's module when
 * DWARF and the symbol table name the function differently, as with the C library's snprintf. */
#ifndef PD_PERF_PLACES_H
#define PD_PERF_PLACES_H

#include "record/profiler.h"

/* Writes the text at `from`, with the additions, to a new file. */
PD_MUST_CHECK bool pd_add_source_places(const char *from, const char *to, const struct pd_profiler_settings *settings,
                                        struct pd_error *error);

#endif
