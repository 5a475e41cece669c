/* Text under construction. A zeroed buffer is empty; PD_RELEASE frees it, and setting `count` to 0 reuses it. */
#ifndef PD_BUFFER_H
#define PD_BUFFER_H

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

typedef PD_ARRAY(char) pd_buffer;

void pd_buffer_add(pd_buffer *buffer, struct pd_text text);
PD_PRINTF(2) void pd_buffer_format(pd_buffer *buffer, const char *format, ...);

/* For machine-readable output: writes an integer in full, and a fraction with 15 significant digits. */
void pd_add_plain_number(pd_buffer *into, double value);

/* Writes the buffer to `out`, and empties it. */
void pd_buffer_flush(pd_buffer *buffer, FILE *out);

/* The results of these two functions are valid until the buffer next changes. */
static inline struct pd_text pd_buffer_text(const pd_buffer *buffer) {
    return (struct pd_text){buffer->items, buffer->count};
}
__attribute__((returns_nonnull)) const char *pd_buffer_string(pd_buffer *buffer);

/* A new string, which the caller frees. */
__attribute__((returns_nonnull)) PD_PRINTF(1) char *pd_format(const char *format, ...);

/* `directory/name`, which the caller frees. */
__attribute__((returns_nonnull)) char *pd_path_in(const char *directory, const char *name);

#endif
