/* The two scans that pass over every byte of a large text. They use AVX2 where the processor has it, unless
 * $PROFDIFF_PORTABLE is set. */
#ifndef PD_SCAN_H
#define PD_SCAN_H

#include "base/text.h"

/* The number of bytes with which both start. */
size_t pd_shared_prefix(struct pd_text a, struct pd_text b);

/* The offset of the second of the first two line feeds in a row, or the text's size if there are none. If there are,
 * `line_count` is set to the number of lines before that offset. */
size_t pd_find_empty_line(struct pd_text text, size_t *line_count);

#endif
