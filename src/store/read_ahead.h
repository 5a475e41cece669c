/* Fetches many small parts in one request. Each request takes milliseconds, and a history has thousands of runs. */
#ifndef PD_STORE_READ_AHEAD_H
#define PD_STORE_READ_AHEAD_H

#include "store/store.h"

/* A list of parts, in the order in which they will probably be read. */
struct pd_read_ahead;

__attribute__((returns_nonnull)) struct pd_read_ahead *pd_read_ahead_new(void);
void pd_read_ahead_free(struct pd_read_ahead *ahead);

/* Adds a part and returns its index. Do not call it while any thread is taking parts. */
size_t pd_read_ahead_expect(struct pd_read_ahead *ahead, struct pd_part_address address);

/* Gives the rows of the part at index `place`, which the caller releases. Any thread may take any part, even more than
 * once. */
PD_MUST_CHECK bool pd_read_ahead_take(struct pd_read_ahead *ahead, struct pd_store *store, size_t place,
                                      pd_buffer *rows, struct pd_error *error);

#endif
