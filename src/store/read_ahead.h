/* Fetches many small parts in one request. A server takes milliseconds for each, and a history has thousands of runs.
 */
#ifndef PD_STORE_READ_AHEAD_H
#define PD_STORE_READ_AHEAD_H

#include "store/store.h"

/* Parts that are likely to be read in this order. */
struct pd_read_ahead;

__attribute__((returns_nonnull)) struct pd_read_ahead *pd_read_ahead_new(void);
void pd_read_ahead_free(struct pd_read_ahead *ahead);

/* Adds a part, and gives its place. Not while others are being taken. */
size_t pd_read_ahead_expect(struct pd_read_ahead *ahead, struct pd_part_address address);

/* Gives the rows of the part at that place, which the caller releases. Any thread may take any part, and again. */
PD_MUST_CHECK bool pd_read_ahead_take(struct pd_read_ahead *ahead, struct pd_store *store, size_t place,
                                      pd_buffer *rows, struct pd_error *error);

#endif
