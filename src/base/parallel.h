/* Work on several threads whose results are combined in a fixed order. */
#ifndef PD_PARALLEL_H
#define PD_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* The processors that this process may use. */
unsigned pd_processor_count(void);

/* Calls work(context, i) for each i below `count`, on up to `jobs` threads. After each, some thread calls
 * collect(context, i), one call at a time and in order of i. The number of results that wait to be collected stays
 * close to `jobs`. Once `collect` returns false, no more work is started or collected, and the result is false.
 * `collect` may be NULL. */
bool pd_parallel_for(size_t count, unsigned jobs, void (*work)(void *context, size_t index),
                     bool (*collect)(void *context, size_t index), void *context);

#endif
